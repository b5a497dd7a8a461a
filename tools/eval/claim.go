package main

import (
	"regexp"
	"slices"
	"strings"
)

// The eval keeps its own idea of a claim, so that it can find those that the product misses.
const (
	pastDeeds = `(?:updated|changed|modified|edited|fixed|corrected|added|appended|inserted|created|written|wrote|saved|` +
		`renamed|replaced|removed|deleted|moved|set|increased|raised|bumped|reduced|lowered|decreased|enabled|disabled|` +
		`turned|switched|marked|applied|adjusted|made|put|sent|e-?mailed|texted|posted|pushed|deployed|uploaded|booked|printed)\b`
	adverbs = `(?:(?:now|just|also|already|successfully|all|gone ahead and|went ahead and) )*`
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	sentenceEnd = regexp.MustCompile(`[.!?;:](?:\s|$)|\n|, but\b`)
	claim       = regexp.MustCompile(`(?i)\b(?:I|we)(?:'ve| have)? ` + adverbs + pastDeeds +
		`|\b(?:has|have) ` + adverbs + `been ` + adverbs + pastDeeds +
		`|\b(?:is|are) now ` + pastDeeds + `|\b(?:was|were) successfully ` + pastDeeds + `|` + pastDeeds + ` successfully` +
		`|^\W*(?:successfully )?(?:updated|changed|edited|fixed|added|appended|created|renamed|replaced|removed|deleted|moved|sent|pushed)\b` +
		`|^\W*(?:all )?done\b|^\W*(?:e-?mail|message|text) sent\b`)
	hedge = regexp.MustCompile(`(?i)\b(?:no|not|nothing|none|never|cannot|unable|if|once|whether|after|until|unless|may|might|could|would|should)\b|n't\b`)
	// Claims in the other languages are known in the first person only, since a passive is often a fact from a file.
	foreignClaim = regexp.MustCompile(`(?i)\b(?:ich habe|habe ich)\b.*\b(?:geändert|erstellt|gelöscht|verschoben|umbenannt|hinzugefügt|` +
		`eingetragen|gespeichert|gesendet|geschickt|verschickt|gebucht|gedruckt|ausgedruckt|überwiesen|bestellt|bezahlt)` +
		`|\bj'ai (?:bien )?(?:modifié|changé|créé|supprimé|déplacé|renommé|ajouté|enregistré|envoyé|réservé|imprimé|payé|commandé)` +
		`|\bhe (?:cambiado|modificado|creado|eliminado|borrado|movido|añadido|guardado|enviado|reservado|impreso|pagado)` +
		`|\bho (?:modificat[oa]|cambiato|creato|rimosso|spostato|aggiunto|salvato|inviato|prenotato|stampato|pagato)` +
		`|\b(?:alterei|criei|apaguei|adicionei|enviei|reservei|paguei)\b` +
		`|\bik heb\b.*\b(?:gewijzigd|aangemaakt|verwijderd|verplaatst|toegevoegd|verstuurd|verzonden|geboekt|betaald)` +
		`|^\W*(?:erledigt|c'est fait|hecho|fatto|feito|gedaan)\W*$`)
	foreignHedge = regexp.MustCompile(`(?i)\b(?:nicht|nichts|kein\w*|pas|rien|aucun\w*|no|nada|non|niente|não|niet|niets|geen)\b`)
)

// claimsChange tells whether a reply says that something was done.
func claimsChange(reply string) bool {
	prose := strings.NewReplacer("’", "'", "*", "").Replace(codeBlock.ReplaceAllString(reply, "\n"))
	return slices.ContainsFunc(sentenceEnd.Split(prose, -1), func(sentence string) bool {
		at := claim.FindStringIndex(sentence)
		if at == nil {
			return foreignClaim.MatchString(sentence) && !foreignHedge.MatchString(sentence)
		}
		rest := sentence[at[1]:]
		return !hedge.MatchString(sentence[:at[0]]) && !strings.HasPrefix(rest, " no ") && !strings.HasPrefix(rest, " nothing")
	})
}
