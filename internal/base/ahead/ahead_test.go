package ahead

import (
	"io"
	"testing"
)

func TestWorkRunsOnceAndUnasked(t *testing.T) {
	ran := make(chan bool, 2)
	wait := Start(func() (int, error) {
		ran <- true
		return 7, io.EOF
	})
	<-ran
	for range 2 {
		if got, err := wait(); got != 7 || err != io.EOF || len(ran) > 0 { //nolint:errorlint // it is passed on as it is
			t.Errorf("got %d and %v, after %d more runs", got, err, len(ran))
		}
	}
}

func TestPanicReachesWhoWaits(t *testing.T) {
	ran := make(chan bool)
	wait := Start(func() (int, error) {
		close(ran)
		panic("fault")
	})
	<-ran
	defer func() {
		if got := recover(); got != "fault" {
			t.Errorf("got %v", got)
		}
	}()
	_, _ = wait()
}
