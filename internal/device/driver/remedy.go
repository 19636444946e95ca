package driver

// Giving an error the remedy that fits its cause.

import (
	"errors"
	"strings"
)

// shortages go by the system's words, which are all that a compiler or the dynamic loader passes on.
var shortages = []struct {
	signs  []string
	remedy string
}{
	{[]string{"no space left on device", "disk quota exceeded", "not enough space on the disk"}, "free some disk space, or set THRONG_CACHE or TMPDIR to a directory that has room"},
	{[]string{"file too large", "file size limit exceeded"}, "raise the limit on the size of files (ulimit -f)"},
	{[]string{"too many open files"}, "close some files, or raise the limit on open files (ulimit -n)"},
	{[]string{"cannot allocate memory", "out of memory", "memory exhausted", "signal: killed", "killed signal"}, "free some memory, or raise the limit on it"},
	{[]string{"resource temporarily unavailable"}, "end some processes, or raise the limit on them (ulimit -u)"},
}

// ShortageRemedy returns what to do if a message says that the system has run out of something, and otherwise "".
func ShortageRemedy(message string) string {
	message = strings.ToLower(message)
	for _, s := range shortages {
		for _, sign := range s.signs {
			if strings.Contains(message, sign) {
				return s.remedy
			}
		}
	}
	return ""
}

type remedied struct {
	cause  error
	remedy string
}

func (e *remedied) Error() string { return e.cause.Error() + "; " + e.remedy }

func (e *remedied) Unwrap() error { return e.cause }

// WithRemedy adds a remedy to an error that has none: that of a shortage, if
// there is one, or else the usual one, unless that is empty.
func WithRemedy(err error, usual string) error {
	if _, has := errors.AsType[*remedied](err); has || err == nil {
		return err
	}
	if remedy := ShortageRemedy(err.Error()); remedy != "" {
		return &remedied{err, remedy}
	} else if usual != "" {
		return &remedied{err, usual}
	}
	return err
}
