package cmd

import (
	"strings"
	"testing"
)

func TestLiveTextAppendsOrStartsOver(t *testing.T) {
	wide := strings.Repeat("想", 41) // two rows of 80 columns
	tabbed, tall := strings.Repeat("m\t", 11)+"musing", strings.Repeat("Hmm\n", 24)
	for _, c := range []struct {
		versions []string
		want     string
	}{
		{[]string{"Re", "Re", "Red."}, "Red."},
		{[]string{"Hmm", "", "Red."}, "Hmm\r\x1b[JRed."},
		{[]string{"Hmm\n" + wide, "Red."}, "Hmm\n" + wide + "\r\x1b[2A\x1b[JRed."},
		{[]string{tabbed, "Red."}, tabbed + "\r\x1b[A\x1b[JRed."},
		{[]string{tall, "Red."}, tall + "\r\x1b[23A\x1b[J[The text above is not part of the answer.]\nRed."},
	} {
		var out strings.Builder
		live := liveText{out: &out}
		for _, version := range c.versions {
			live.show(version)
		}
		if out.String() != c.want {
			t.Errorf("%q: got %q", c.versions, out.String())
		}
	}
}
