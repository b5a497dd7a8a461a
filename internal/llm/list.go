package llm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// fitness orders a server's models, from the best first choice to the worst.
type fitness int

const (
	isLoaded fitness = iota
	mayChat
	lacksTools
	cannotChat
)

// offer is a model in a server's list.
type offer struct {
	name    string
	fitness fitness
}

// ListModels returns the names of a server's models, and the one to suggest, which is empty if none can chat. They are
// sorted by name, with those that cannot chat last. It doubles as a test of the connection.
func ListModels(ctx context.Context, endpoint Endpoint) (names []string, suggested string, err error) {
	server, err := newProvider(endpoint)
	if err != nil {
		return nil, "", err
	}
	offers, err := server.list(ctx)
	if err != nil {
		return nil, "", err
	}
	slices.SortFunc(offers, func(a, b offer) int {
		return cmp.Or(cmp.Compare(max(a.fitness, lacksTools), max(b.fitness, lacksTools)), strings.Compare(a.name, b.name))
	})
	best := cannotChat
	for _, one := range offers {
		if one.fitness < best {
			best, suggested = one.fitness, one.name
		}
	}
	return slices.Compact(xslices.Map(offers, func(one offer) string { return one.name })), suggested, nil
}

// otherKinds are the words by which makers name models for embedding, speech, pictures and bare completion.
var otherKinds = strings.Fields(`embed embedding embeddings embeddinggemma rerank reranker bge minilm bert moderation guard
	whisper tts transcribe audio realtime live image imagen dall sora veo lyria aqa babbage davinci`)

// fitnessByName is all there is to go by where a list gives only names, as OpenAI's, Gemini's and LM Studio's do.
// A wrong guess only moves a model down the list.
func fitnessByName(name string) fitness {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(otherKinds, word) }) {
		return cannotChat
	}
	return mayChat
}
