package recording

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// ParseHertz reads a frequency or a rate such as 433.92M, 250k, 2e6 or 2.4 MS/s.
func ParseHertz(text string) (float64, error) {
	quantity := strings.ToLower(strings.TrimSpace(text))
	for _, unit := range []string{"hz", "sps", "sa/s", "s/s"} {
		quantity = strings.TrimSuffix(quantity, unit)
	}
	if hertz := scaled(quantity); hertz > 0 {
		return hertz, nil
	}
	return 0, fmt.Errorf("%.40q is not a frequency; write it like 250k, 2e6 or 433.92M", text)
}

// scaled reads a number that may end in k, m or g, or returns 0.
func scaled(quantity string) float64 {
	if quantity == "" {
		return 0
	}
	last := len(quantity) - 1
	if power := strings.IndexByte("kmg", quantity[last]); power >= 0 {
		// Moving the exponent, unlike multiplying, rounds only once.
		quantity = strings.TrimSpace(quantity[:last]) + "e" + "369"[power:power+1]
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(quantity), 64)
	if err != nil || !isHertz(value) {
		return 0
	}
	return value
}

func extension(name string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// uncompressedName drops a final .gz.
func uncompressedName(name string) string {
	if extension(name) == "gz" {
		return stem(name)
	}
	return name
}

var (
	gqrxName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`gqrx_\d{8}_\d{6}_(\d+)_(\d+)_fc`)
	})
	// URH writes _ for the decimal point.
	urhName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-(\d+(?:[_.]\d+)?[kmg]?)hz-(\d+(?:[_.]\d+)?[kmg]?)sps`)
	})
)

// typeByName returns the type that a raw file's name gives, if it gives one.
func typeByName(name string) (sampleType, bool) {
	name = uncompressedName(filepath.Base(name))
	typeName := extension(name)
	switch {
	case typeName == "data":
		typeName = "cu8"
	case typeName == "c8" || typeName == "c16" || typeName == "c32":
		typeName = "ci" + typeName[1:]
	case typeName == "raw" && gqrxName().MatchString(strings.ToLower(name)):
		typeName = "cf32"
	}
	t, err := parseType(typeName)
	return t, err == nil
}

// nameFacts is what a file's name says. Zero is unknown.
type nameFacts struct{ rateHz, centerHz float64 }

// leastBareCenterHz keeps a bandwidth or a rate, such as 2M, from passing as the
// centre. An RTL-SDR tunes no lower.
const leastBareCenterHz = 24e6

// parseName tries whole-name patterns, then words with units. In a raw file's
// name it also takes rtl_433's bare M and k.
func parseName(name string, isRaw bool) (facts nameFacts) {
	name = stem(uncompressedName(filepath.Base(name)))
	lower := strings.ToLower(name)
	var match []string
	if strings.Contains(lower, "gqrx_") {
		match = gqrxName().FindStringSubmatch(lower)
	} else if strings.Contains(lower, "hz-") {
		match = urhName().FindStringSubmatch(lower)
	}
	if match != nil {
		return nameFacts{
			centerHz: scaled(strings.ReplaceAll(match[1], "_", ".")),
			rateHz:   scaled(strings.ReplaceAll(match[2], "_", ".")),
		}
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_- ()[]", r) })
	for i, word := range words {
		unit := strings.TrimLeft(word, "0123456789.")
		digits := word[:len(word)-len(unit)]
		if digits == "" || unit == "" {
			continue
		}
		// In 2_4MSps or 433_92MHz the _ may be a decimal point, so they give nothing.
		wholeDigits := 0
		if i > 0 && len(digits) <= 2 && strings.Trim(words[i-1], "0123456789") == "" {
			wholeDigits = len(words[i-1])
		}
		// A bare m is metres, unless a rate follows as in rtl_433's names.
		isMega := unit == "M" || i+1 < len(words) && strings.HasSuffix(strings.ToLower(words[i+1]), "k")
		switch unit = strings.ToLower(unit); {
		case strings.HasSuffix(unit, "sps") && wholeDigits != 1:
			facts.rateHz = scaled(digits + strings.TrimSuffix(unit, "sps"))
		case strings.HasSuffix(unit, "hz") && wholeDigits != 3:
			// Of two frequencies, the smaller is a bandwidth.
			facts.centerHz = max(facts.centerHz, scaled(digits+strings.TrimSuffix(unit, "hz")))
		case isRaw && unit == "k":
			facts.rateHz = scaled(digits + unit)
		case isRaw && unit == "m" && isMega && wholeDigits != 3 && scaled(digits+unit) >= leastBareCenterHz:
			facts.centerHz = scaled(digits + unit)
		}
	}
	return facts
}

// isAmong reports whether word is one of the words in list.
func isAmong(word, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if word == candidate {
			return true
		}
	}
	return false
}
