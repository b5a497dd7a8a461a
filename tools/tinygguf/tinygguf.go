// Package tinygguf generates a model of about 100 KB that llama.cpp can run, so that tests need no download.
// Each byte is one token. Its weights are random, but for a few that pass the page's check of a new load: give it a
// grammar to make it say anything else.
package tinygguf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
)

// Context is the number of tokens that the model claims to be trained for.
const Context = 8192

const (
	width      = 32
	vocabulary = 3 + 256
	alignment  = 32
)

// GGUF's codes for the types of metadata values.
const (
	typeUint32  = 4
	typeInt32   = 5
	typeFloat32 = 6
	typeBool    = 7
	typeString  = 8
	typeArray   = 9
)

// llama.cpp's codes for kinds of token.
const (
	tokenUnknown = 2
	tokenControl = 3
	tokenByte    = 6
)

type field struct {
	key   string
	value any
}

type tensor struct {
	name  string
	shape []uint64
}

// tensorsOf takes the width of all attention heads together.
func tensorsOf(attention uint64) []tensor {
	return []tensor{
		{"token_embd.weight", []uint64{width, vocabulary}},
		{"output_norm.weight", []uint64{width}},
		{"output.weight", []uint64{width, vocabulary}},
		{"blk.0.attn_norm.weight", []uint64{width}},
		{"blk.0.attn_q.weight", []uint64{width, attention}},
		{"blk.0.attn_k.weight", []uint64{width, attention}},
		{"blk.0.attn_v.weight", []uint64{width, attention}},
		{"blk.0.attn_output.weight", []uint64{attention, width}},
		{"blk.0.ffn_norm.weight", []uint64{width}},
		{"blk.0.ffn_gate.weight", []uint64{width, width}},
		{"blk.0.ffn_up.weight", []uint64{width, width}},
		{"blk.0.ffn_down.weight", []uint64{width, width}},
	}
}

// Bytes returns the model as a GGUF file, the same on every call.
func Bytes() []byte { return WithContext(Context) }

// WithContext returns the model with another trained context size.
func WithContext(tokens uint32) []byte { return encode(metadata(tokens, 1), tensorsOf(width)) }

// Wide returns a model of 4 MB whose cache takes 32 KB for each token, as much as a small real one's. Its chat template adds no tokens.
func Wide() []byte {
	const heads, headWidth = 32, 256
	fields := append(metadata(Context, heads),
		field{"llama.attention.key_length", uint32(headWidth)},
		field{"llama.attention.value_length", uint32(headWidth)},
		field{"tokenizer.chat_template", "{% for message in messages %}{{ message.content }}{% endfor %}"})
	return encode(fields, tensorsOf(heads*headWidth))
}

func encode(fields []field, tensors []tensor) []byte {
	file := put([]byte("GGUF"), uint32(3), uint64(len(tensors)), uint64(len(fields)))
	for _, f := range fields {
		file = putValue(put(file, f.key), f.value)
	}
	var data []byte
	random := rand.New(rand.NewPCG(1, 2))
	for _, t := range tensors {
		const float32Tensor = uint32(0)
		file = put(file, t.name, uint32(len(t.shape)), t.shape, float32Tensor, uint64(len(data)))
		data = pad(putWeights(data, t, random))
	}
	return append(pad(file), data...)
}

func metadata(context, heads uint32) []field {
	tokens := []string{"<unk>", "<s>", "</s>"}
	kinds := []int32{tokenUnknown, tokenControl, tokenControl}
	for b := range 256 {
		tokens = append(tokens, fmt.Sprintf("<0x%02X>", b))
		kinds = append(kinds, tokenByte)
	}
	return []field{
		{"general.architecture", "llama"},
		{"general.name", "tiny"},
		{"llama.context_length", context},
		{"llama.block_count", uint32(1)},
		{"llama.embedding_length", uint32(width)},
		{"llama.feed_forward_length", uint32(width)},
		{"llama.attention.head_count", heads},
		{"llama.attention.layer_norm_rms_epsilon", float32(1e-5)},
		{"tokenizer.ggml.model", "llama"},
		{"tokenizer.ggml.tokens", tokens},
		{"tokenizer.ggml.token_type", kinds},
		{"tokenizer.ggml.add_space_prefix", false},
	}
}

// counting has the weights, by tensor and index, that make "7" follow a comma and "8" follow "7".
var counting = map[string]map[uint64]float32{
	"token_embd.weight":  {(3+',')*width + 0: 10, (3+'7')*width + 1: 10},
	"output_norm.weight": {0: 0.5, 1: 0.5},
	"output.weight":      {(3+'7')*width + 0: 0.5, (3+'8')*width + 1: 0.5},
}

func putWeights(data []byte, t tensor, random *rand.Rand) []byte {
	count := uint64(1)
	for _, size := range t.shape {
		count *= size
	}
	for i := range count {
		weight := cmp.Or(counting[t.name][i], random.Float32()*0.2-0.1)
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(weight))
	}
	return data
}

// putValue appends a metadata value after its type.
func putValue(file []byte, value any) []byte {
	switch v := value.(type) {
	case uint32:
		return put(file, uint32(typeUint32), v)
	case float32:
		return put(file, uint32(typeFloat32), v)
	case bool:
		return put(file, uint32(typeBool), v)
	case string:
		return put(file, uint32(typeString), v)
	case []int32:
		return put(file, uint32(typeArray), uint32(typeInt32), uint64(len(v)), v)
	case []string:
		file = put(file, uint32(typeArray), uint32(typeString), uint64(len(v)))
		for _, s := range v {
			file = put(file, s)
		}
		return file
	}
	panic(fmt.Sprintf("tinygguf: no GGUF type for %T", value))
}

// put appends fixed-size values, and strings after their length.
func put(file []byte, values ...any) []byte {
	for _, value := range values {
		if s, ok := value.(string); ok {
			file = put(file, uint64(len(s)), []byte(s))
			continue
		}
		var err error
		if file, err = binary.Append(file, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return file
}

func pad(file []byte) []byte {
	return append(file, make([]byte, (alignment-len(file)%alignment)%alignment)...)
}
