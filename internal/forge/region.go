package forge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// These markers are stored in releases, so every later version must find them.
const (
	regionFormat = "1"
	regionBegin  = "<!-- relnotes:begin v" + regionFormat + " (publish replaces this part; write above or below it) -->"
	regionEnd    = "<!-- relnotes:end -->"
)

var (
	regionMarker = lazyre.New(`<!-- relnotes:(?:begin v(\d+)[^>\n]*|end )-->`)
	fencedCode   = lazyre.New("(?ms)^```.*?^```|^~~~.*?^~~~")
)

// Frame is what people wrote around the region of a release's body that relnotes owns.
type Frame struct {
	Above, Below string
	// Mark is a hidden line with which the region starts, or empty.
	Mark string
}

// FrameOf finds the region. A body without one gets it at the end.
func FrameOf(body string) (Frame, error) {
	fences := fencedCode().FindAllStringIndex(body, -1)
	isQuoted := func(marker []int) bool {
		return strings.HasSuffix(body[:marker[0]], "`") && strings.HasPrefix(body[marker[1]:], "`") ||
			slices.ContainsFunc(fences, func(fence []int) bool { return fence[0] < marker[0] && marker[1] < fence[1] })
	}
	markers := slices.DeleteFunc(regionMarker().FindAllStringSubmatchIndex(body, -1), isQuoted)
	isBegin := func(marker []int) bool { return marker[2] >= 0 }
	switch {
	case strings.TrimSpace(body) == "":
		return Frame{}, nil
	case len(markers) == 0:
		return Frame{Above: body + "\n\n"}, nil
	case len(markers) != 2 || !isBegin(markers[0]) || isBegin(markers[1]):
		return Frame{}, errors.New("its relnotes:begin and relnotes:end comments are not one pair, " +
			"so it is unclear what people wrote; fix them on its page, or discard the whole text with --replace")
	}
	begin, end := markers[0], markers[1]
	if format := body[begin[2]:begin[3]]; format != regionFormat {
		return Frame{}, fmt.Errorf("its notes are marked as format %s, which this relnotes does not know; "+
			"upgrade relnotes", format)
	}
	return Frame{Above: body[:begin[0]], Below: body[end[1]:]}, nil
}

// Around returns the body with notes in the region.
func (f Frame) Around(notes string) string {
	// Notes may quote a marker. With a second space it is none.
	notes = regionMarker().ReplaceAllStringFunc(notes, func(marker string) string {
		return strings.Replace(marker, " ", "  ", 1)
	})
	return f.Above + strings.TrimSpace(regionBegin+"\n"+f.Mark) + "\n\n" +
		strings.TrimSpace(notes) + "\n\n" + regionEnd + f.Below
}

// ReplaceNotes puts notes into the marked part of a pull request's body, and keeps what people wrote around it.
func ReplaceNotes(body, notes string) (string, error) {
	written, err := FrameOf(UnixLines(body))
	return written.Around(WithoutClosingKeywords(notes)), err
}

// UnixLines undoes what a forge's editor does to a body that someone saves.
func UnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
