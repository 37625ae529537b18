// Sighted serves the fake endpoint until it is killed, and prints its URL. The
// suite needs it for a model that can read the image of `bridge test`.
package main

import (
	"fmt"

	"github.com/dsh-vision/dsh-vision/internal/fakeendpoint"
)

func main() {
	fmt.Println(fakeendpoint.Start().URL)
	select {}
}
