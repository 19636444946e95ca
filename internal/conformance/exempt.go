package conformance

// The cases that a driver's known flaw keeps a device from passing.

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/driver/all"
)

const flushesDenormals = "float32 denormals may be flushed to zero"

// flawsOf returns what "throng devices" lists.
func flawsOf(id string) []string {
	for _, info := range all.Devices() {
		if info.ID == id {
			return info.Flaws
		}
	}
	return nil
}

// exemptions has, for some words of a flaw, the cases that it excuses.
var exemptions = map[string][]string{
	flushesDenormals: {"MathRepresentation", "ComplexArithmetic", "ExactDivideSqrt32", "BuiltinMinMax"},
}

// Excuse returns the one of a device's flaws that exempts it from the case, or "".
func (c Case) Excuse(flaws []string) string {
	for _, flaw := range flaws {
		for words, names := range exemptions {
			if strings.Contains(flaw, words) && slices.Contains(names, c.Name) {
				return flaw
			}
		}
	}
	return ""
}
