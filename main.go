// Command dsh-vision makes images work in DeepSeek Harness.
package main

import (
	"os"

	"github.com/dsh-vision/dsh-vision/cmd"
)

func main() {
	os.Exit(cmd.Run(os.Args[1:], cmd.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
