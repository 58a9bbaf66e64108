package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/muesli/termenv"
)

// Progress keeps one line up to date with what is being done. Work that ends soon shows nothing.
// Its methods do nothing on a nil Progress, and are safe for concurrent use.
type Progress struct {
	out   io.Writer
	width int

	mu      sync.Mutex
	status  string
	started time.Time
	timer   *time.Timer
	shown   bool
}

const redrawAfter = 400 * time.Millisecond

// Progress returns nil for a nil Screen.
func (s *Screen) Progress() *Progress {
	if s == nil {
		return nil
	}
	return &Progress{out: s.file, width: s.width}
}

// Set replaces the status. An empty one ends the work, and erases the line.
func (p *Progress) Set(status string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch p.status = status; {
	case status != "" && p.timer == nil:
		p.started, p.timer = time.Now(), time.AfterFunc(redrawAfter, p.draw)
	case status == "" && p.timer != nil:
		p.timer.Stop()
		p.timer = nil
		p.erase()
	}
}

// Around lets write have the screen. The line comes back with the next redraw.
func (p *Progress) Around(write func()) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.erase()
	}
	write()
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.erase()
	// A line that wraps could not be erased.
	fmt.Fprintf(p.out, "%.*s", p.width-1, fmt.Sprintf("%s (%s)", p.status, time.Since(p.started).Round(time.Second)))
	p.shown = true
	p.timer.Reset(redrawAfter)
}

func (p *Progress) erase() {
	if p.shown {
		fmt.Fprint(p.out, "\r"+termenv.CSI+termenv.EraseEntireLineSeq)
		p.shown = false
	}
}
