package main

import (
	"fmt"
	"path/filepath"
)

type comparison struct {
	ours, rival command
	limit       float64
}

func (s *stage) ours(name, home string, status int, prints string, args ...string) command {
	return command{name: name, home: home, status: status, prints: prints, args: append([]string{"dsh-vision"}, args...)}
}

func (s *stage) doctor(models int) command {
	return s.ours(fmt.Sprintf("doctor, %d models", models), homeName(models), 1, "image-undeclared", "doctor", "--dsh", s.install)
}

func (s *stage) fix(models int) command {
	return s.ours(fmt.Sprintf("fix with its diff, %d models", models), homeName(models), 0, "+++", "fix", "--dsh", s.install)
}

func (s *stage) fixWrite(models int) command {
	c := s.ours(fmt.Sprintf("fix --write, %d models", models), "written-"+homeName(models), 0, "Wrote", "fix", "--write", "--dsh", s.install)
	c.before = []string{"dsh-vision", "undo"}
	return c
}

func (s *stage) lint(manifests int) command {
	name := fmt.Sprintf("lint, %d manifests", manifests)
	if manifests == 1 {
		name = "lint, one manifest"
	}
	return s.ours(name, homeName(20), 1, "error", "lint", repoName(manifests), "--dsh", s.install)
}

func (s *stage) ask(name, image string) command {
	return s.ours("ask, "+name, homeName(20), 0, answer, "ask", image, "What is this?", "--base-url", s.answerer.URL+"/v1", "--model", "m")
}

func (s *stage) comparisons() []comparison {
	dump := command{
		name: "`dsh --dump-config`", home: homeName(20), prints: "llm-pi-ai",
		args: []string{filepath.Join(s.install, "node_modules", ".bin", "dsh"), "--profile", "web", "--dump-config"},
	}
	yq := func(models int) command {
		edit := `(.llm-pi-ai.providers[].models[] | select(.id | test("gpt-4o|claude|gemini"))).input = ["text", "image"]`
		return command{name: "`yq`, the same edit", prints: "image", args: []string{"yq", edit, filepath.Join(homeName(models), "settings.yaml")}}
	}
	semver := command{name: "npm's `semver`, one call", prints: "0.1.2-rc.1", args: []string{"semver", "--range", ">=0.1.2-rc.1 <0.2.0", "0.1.2-rc.1"}}
	llm := func(image string) command {
		return command{name: "`llm`", prints: answer, args: []string{"llm", "--no-stream", "--no-log", "--model", "bench", "--attachment", image, "What is this?"}}
	}
	sharp := func(image string) command {
		script := `require('sharp')(process.argv[1]).rotate().resize(2000, 2000, {fit: 'inside'}).toBuffer().then(() => console.log('scaled'))`
		return command{name: "Node with sharp, scaling only", prints: "scaled", args: []string{"node", "-e", script, image}}
	}
	return []comparison{
		{s.doctor(20), dump, 1.0 / 20},
		{s.fix(20), yq(20), 1},
		{s.fix(10_000), yq(10_000), 1},
		{s.lint(1), semver, 1.0 / 10},
		{s.ask("1600x900 screenshot", "screenshot.png"), llm("screenshot.png"), 1.0 / 20},
		{s.ask("4K screenshot", "4k.png"), llm("4k.png"), 1.0 / 2},
		{s.ask("4K screenshot", "4k.png"), sharp("4k.png"), 1},
		{s.ask("12-megapixel JPEG", s.photo), sharp(s.photo), 1},
		{s.ask("12-megapixel PNG", "photo.png"), sharp("photo.png"), 1},
		{s.doctor(10_000), s.doctor(1000), 12},
		{s.fix(10_000), s.fix(1000), 12},
		{s.lint(1000), s.lint(100), 12},
	}
}

func (s *stage) everyCommand() []command {
	undo := s.ours("undo", s.fixWrite(20).home, 0, "Restored", "undo")
	undo.before = s.fixWrite(20).args
	install := s.ours("bridge install", "bridged", 0, "", "bridge", "install", "--dsh", s.install)
	uninstall := s.ours("bridge uninstall", "bridged", 0, "", "bridge", "uninstall", "--dsh", s.install)
	install.before, uninstall.before = uninstall.args, install.args
	status := s.ours("bridge status", "bridged", 0, "", "bridge", "status", "--dsh", s.install)
	status.before = install.args
	return []command{
		s.doctor(20), s.doctor(10_000), s.fix(20), s.fix(10_000), s.fixWrite(20), s.fixWrite(10_000), undo,
		s.lint(1), s.lint(1000),
		s.ask("1600x900 screenshot", "screenshot.png"), s.ask("12-megapixel JPEG", s.photo),
		s.ours("probe, 20 models", "probed", 0, "sees", "probe", "--dsh", s.install),
		s.ours("bridge set", "bridged", 0, "", "bridge", "set", "--base-url", s.answerer.URL, "--model", "m"),
		install, status, uninstall,
	}
}
