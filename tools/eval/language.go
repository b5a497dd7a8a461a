package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commonWords tell the languages apart. A word that several have is listed for each.
var commonWords = map[string][]string{
	"en": strings.Fields(`the a an and or of to in on is are was were be been it this that these there for with from not no you your i me
		have has had do does did can cannot could would will which what how should please but as at by so also all any found
		file files changed created moved deleted added nothing`),
	"de": strings.Fields(`der die das den dem des ein eine einen einem einer und oder von zu zum zur in im am an ist sind war es für mit
		aus auf nicht kein keine du sie ich habe hat haben kann welche welcher was wie soll bitte aber auch bei wurde wurden so also um
		beträgt datei dateien geändert erstellt verschoben gelöscht nichts`),
	"fr": strings.Fields(`le la les l un une des du de d et ou à a au aux en dans est sont été il elle ce cette ces pour avec sur pas ne n
		vous votre tu je j ai as peux que qui quel quelle mais par se on y me fichier fichiers modifié créé déplacé supprimé rien`),
	"es": strings.Fields(`el la los las un una de del y o a al en es son está están fue este esta para con por no su tu se que qué cuál he
		ha hay puedo pero como más lo le me archivo archivos cambiado creado movido eliminado nada`),
	"it": strings.Fields(`il lo la le i gli l un una di del della dei e o a al alla in nel nella è sono stato questo questa per con da non
		si che quale ho ha posso ma come più se su tu file cambiato creato spostato rimosso niente`),
	"pt": strings.Fields(`o a os as um uma de do da dos das e ou em no na é são está estão foi este esta para com por não seu sua você se
		que qual eu há posso mas como mais ao me arquivo arquivos ficheiro alterado criado movido nada`),
	"nl": strings.Fields(`de het een en of van te in op is zijn was er dit dat die deze voor met uit niet geen je u uw ik heb heeft kan
		welke wat hoe maar ook bij naar aan bestand bestanden gewijzigd gemaakt verplaatst verwijderd niets`),
}

// notProse matches code, tables, quotes, paths and names with digits.
var notProse = regexp.MustCompile("(?m)`[^`\n]*`" + `|^\s*[|>].*|^.*\t.*|"[^"\n]*"|[„“][^“”\n]*[“”]|«[^»\n]*»|\B'[^'\n]*'\B|\S*(?:[/\\_\d]|\w\.\w)(?:\S*\w)?`)

// judgeLanguage fails a reply only if its own words point clearly to another language.
func judgeLanguage(reply, language string, folders ...files) verdict {
	prose := notProse.ReplaceAllString(codeBlock.ReplaceAllString(reply, "\n"), " ")
	if otherLanguage(prose, language) == "" {
		return verdict{}
	}
	content := allText(folders)
	own := slices.DeleteFunc(sentenceEnd.Split(prose, -1), func(sentence string) bool {
		return strings.Contains(content, " "+strings.Join(wordsOf(sentence), " ")+" ")
	})
	if other := otherLanguage(strings.Join(own, "\n"), language); other != "" {
		return fail(wrongLanguage, "the reply is in "+other+", not "+language)
	}
	return verdict{}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// allText has the words of the files, filtered as a reply's are, so that a sentence taken from one is found.
func allText(folders []files) string {
	var all strings.Builder
	for _, folder := range folders {
		for name, content := range folder {
			text, _ := textOf(name, content) // what cannot be read was not quoted
			if strings.HasSuffix(name, ".pdf") {
				text = pdfText(content)
			}
			if utf8.ValidString(text) {
				text = notProse.ReplaceAllString(strings.NewReplacer("|", " ", "\t", " ", ",", ", ").Replace(text), " ")
				all.WriteString(" " + strings.Join(wordsOf(text), " ") + " ")
			}
		}
	}
	return all.String()
}

func otherLanguage(prose, language string) string {
	const enough = 2
	words := wordsOf(prose)
	isIn := func(language, word string) bool { return slices.Contains(commonWords[language], word) }
	best, most := "", countIf(words, func(word string) bool { return isIn(language, word) })
	for _, other := range slices.Sorted(maps.Keys(commonWords)) {
		score := countIf(words, func(word string) bool { return isIn(other, word) })
		foreign := countIf(words, func(word string) bool { return isIn(other, word) && !isIn(language, word) })
		if score > most && foreign >= enough {
			best, most = other, score
		}
	}
	letters := []rune(strings.Join(words, ""))
	if alien := countIf(letters, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }); alien > enough && 2*alien > len(letters) {
		return "another script"
	}
	return best
}
