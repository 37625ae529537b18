package probe

import "testing"

func BenchmarkChallenge(b *testing.B) {
	for _, mediaType := range []string{mediaPNG, mediaWebP} {
		b.Run(mediaType, func(b *testing.B) {
			for b.Loop() {
				if _, err := challenge("482913").request(mediaType); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
