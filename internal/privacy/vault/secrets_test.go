package vault

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/privacy/vault/vaultapi"
)

func TestMergeLosesNothingAndSettles(t *testing.T) {
	long := strings.Repeat("é", maxName)
	secret := rapid.Custom(func(t *rapid.T) vaultapi.Secret {
		return vaultapi.Secret{
			Name:  rapid.SampledFrom([]string{"a", "A", "a 2", "a 3", "b", long}).Draw(t, "name"),
			Value: rapid.StringMatching(`value[123]`).Draw(t, "value"),
		}
	})
	vault := rapid.SliceOfDistinct(secret, func(s vaultapi.Secret) string { return fold(s.Name) })
	rapid.Check(t, func(t *rapid.T) {
		ours, theirs := secrets(vault.Draw(t, "ours")), secrets(vault.Draw(t, "theirs"))
		merged, report, err := slices.Clone(ours).merge(theirs)
		if err != nil || !merged.sound() || !slices.Equal(merged[:len(ours)], ours) {
			t.Fatalf("got %v, %v", merged, err)
		}
		if len(report.Added)+len(report.Renamed) != len(merged)-len(ours) {
			t.Fatalf("%v does not account for %v", report, merged)
		}
		for _, want := range theirs {
			if !slices.ContainsFunc(merged, func(s vaultapi.Secret) bool { return s.Value == want.Value && fold(s.Name)[0] == fold(want.Name)[0] }) {
				t.Fatalf("%v is not in %v", want, merged)
			}
		}
		if again, _, _ := slices.Clone(merged).merge(theirs); !slices.Equal(again, merged) {
			t.Fatalf("a second merge gave %v", again)
		}
	})
}

func TestAFullVaultRefusesMoreAndStillOpens(t *testing.T) {
	k := must(newHeader().derive(samplePassword))
	for size, count := range map[int]int{4: maxSecrets, maxValue: maxContent/maxValue - 1} {
		var all secrets
		for n := range count + 1 {
			all = append(all, vaultapi.Secret{Name: fmt.Sprint(n), Value: strings.Repeat("x", size)})
		}
		full, err := slices.Clone(all[:count-1]).add(all[count-1], false)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := k.open(must(parse(must(must(k.seal(full)).encode()), theVault)), theVault); err != nil || !slices.Equal(got, full) {
			t.Errorf("%d values of %d bytes: %v", count, size, err)
		}
		_, added := full.add(all[count], false)
		_, _, merged := full.merge(all[count:])
		if added == nil || merged == nil {
			t.Errorf("one more of %d bytes: %v, %v", size, added, merged)
		}
	}
}
