package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// command is a process to time, and what shows that it did its work.
type command struct {
	name   string
	args   []string
	home   string
	status int
	prints string
	// before runs untimed, ahead of each run.
	before []string
}

func (c command) with(flag string) command {
	c.args = append(slices.Clone(c.args), flag)
	c.prints = "{"
	return c
}

type cost struct {
	time      time.Duration
	megabytes float64
}

// measure takes the commands in turn, so that a busy moment costs each alike.
func (s *stage) measure(runs int, commands ...command) ([]cost, error) {
	costs, samples := make([]cost, len(commands)), make([][]time.Duration, len(commands))
	for i, c := range commands {
		// The first run warms the caches. GNU time reports its peak memory, since a
		// child of this process would inherit ours.
		peak := s.path("peak")
		c.args = append([]string{"time", "--quiet", "--format=%M", "--output=" + peak}, c.args...)
		if _, err := s.once(c); err != nil {
			return nil, err
		}
		report, err := os.ReadFile(peak)
		if err != nil {
			return nil, err
		}
		kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(report)), 64)
		if err != nil {
			return nil, err
		}
		costs[i].megabytes = kilobytes / 1024
	}
	for range runs {
		for i, c := range commands {
			took, err := s.once(c)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], took)
		}
	}
	for i := range costs {
		slices.Sort(samples[i])
		costs[i].time = samples[i][runs/2]
	}
	return costs, nil
}

func (s *stage) once(c command) (time.Duration, error) {
	process := func(args []string) *exec.Cmd {
		p := exec.Command(args[0], args[1:]...)
		p.Dir, p.Env = s.dir, append(slices.Clone(s.env), "DSH_HOME="+s.path(c.home))
		return p
	}
	if c.before != nil {
		_ = process(c.before).Run() // there may be nothing to reset yet
	}
	var output bytes.Buffer
	timed := process(c.args)
	timed.Stdout, timed.Stderr = &output, &output
	start := time.Now()
	err := timed.Run()
	took := time.Since(start)
	if timed.ProcessState.ExitCode() != c.status || !strings.Contains(output.String(), c.prints) {
		return 0, fmt.Errorf("%s: want status %d and %q, got %v: %.2000s", c.name, c.status, c.prints, timed.ProcessState, fmt.Sprint(err, output.String()))
	}
	return took, nil
}
