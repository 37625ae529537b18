// Bench times whole processes side by side. Start it through bench/run, which
// installs the programs that it compares.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"time"
)

func main() {
	log.SetFlags(0)
	seed := flag.Uint64("seed", rand.Uint64(), "seed of the generated inputs; a fresh one keeps them from being tuned to")
	runs := flag.Int("runs", 15, "timed runs of each command")
	only := flag.String("only", "", "time only the rows that match this `regexp`")
	photo := flag.String("photo", "", "a JPEG to use in place of the generated 12-megapixel one")
	flag.Parse()
	if err := run(*seed, *runs, *only, *photo); err != nil {
		log.Fatal(err)
	}
}

func run(seed uint64, runs int, only, photo string) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "dsh-vision-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stage, err := newStage(dir, rand.New(rand.NewPCG(seed, 0)), photo)
	if err != nil {
		return err
	}
	defer stage.close()

	fmt.Printf("Seed %d, median of %d runs.\n\n", seed, runs)
	fmt.Println("| Ours | ms | MB | Against | ms | MB | Time ratio | At most |\n|---|--:|--:|---|--:|--:|--:|--:|")
	var missed []error
	for _, c := range stage.comparisons() {
		if !chosen.MatchString(c.ours.name) {
			continue
		}
		costs, err := stage.measure(runs, c.ours, c.rival)
		if err != nil {
			return err
		}
		ratio := float64(costs[0].time) / float64(costs[1].time)
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", c.ours.name, costs[0], c.rival.name, costs[1], times(ratio), times(c.limit))
		if ratio > c.limit || c.limit > 1 && costs[0].megabytes > c.limit*costs[1].megabytes {
			missed = append(missed, fmt.Errorf("over its limit: %s", c.ours.name))
		}
	}

	fmt.Println("\n| Command | ms | MB | With `--json`, ms | MB |\n|---|--:|--:|--:|--:|")
	for _, c := range stage.everyCommand() {
		if !chosen.MatchString(c.name) {
			continue
		}
		costs, err := stage.measure(runs, c, c.with("--json"))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s |\n", c.name, costs[0], costs[1])
	}
	if chosen.MatchString("plugin") {
		missed = append(missed, stage.timePlugin())
	}
	return errors.Join(missed...)
}

func times(ratio float64) string {
	if ratio < 0.2 {
		return fmt.Sprintf("1/%.0f", 1/ratio)
	}
	return fmt.Sprintf("%.2gx", ratio)
}

func (c cost) String() string {
	return fmt.Sprintf("%.1f | %.0f", float64(c.time)/float64(time.Millisecond), c.megabytes)
}
