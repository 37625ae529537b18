package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

// timePlugin has real dsh call vision_describe, which only the suite's harness can arrange.
func (s *stage) timePlugin() error {
	binary, err := exec.LookPath("dsh-vision")
	if err != nil {
		return err
	}
	fmt.Println("\n| Image | `vision_describe` inside dsh, ms | `ask` from Node, ms |\n|---|--:|--:|")
	for _, size := range [][2]int{{320, 240}, {1600, 900}} {
		image := s.path("plugin.png")
		if err := os.WriteFile(image, []byte(asPNG(s.screenshot(size[0], size[1]))), 0o600); err != nil {
			return err
		}
		timing := exec.Command("node", "e2e/timing.js", image)
		timing.Env, timing.Stderr = append(os.Environ(), "DSH_VISION="+binary), os.Stderr
		report, err := timing.Output()
		var medians struct{ Plugin, Direct float64 }
		if err == nil {
			err = json.Unmarshal(report, &medians)
		}
		if err != nil {
			return fmt.Errorf("timing the plugin: %w", err)
		}
		fmt.Printf("| %dx%d | %.1f | %.1f |\n", size[0], size[1], medians.Plugin, medians.Direct)
	}
	return nil
}
