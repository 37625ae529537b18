package main

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
)

// sample runs a documented command in dir, away from any real dsh.
func sample(t *testing.T, dir, commandLine string, env ...string) string {
	t.Helper()
	words := strings.Fields(commandLine)
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	command.Env = append([]string{"HOME=" + dir, "USERPROFILE=" + dir, "PWD=" + dir}, env...)
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output)
}

func copyOfExamples(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("examples")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// keepCurrent compares a file with what it should hold, or rewrites it under -update.
func keepCurrent(t *testing.T, path, want string) {
	t.Helper()
	have, _ := os.ReadFile(path)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(have), want); diff != "" {
		t.Errorf("%s is out of date; run `go test . -update` (-have +want):\n%s", path, diff)
	}
}

func documents(t *testing.T) map[string]string {
	pages, _ := filepath.Glob("docs/*.md")
	texts := map[string]string{}
	for _, path := range append(pages, "README.md", "README.zh.md") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(data)
	}
	return texts
}

// A console block is one command and all that it prints. A page's blocks run in order.
func TestSampleOutputIsReal(t *testing.T) {
	block := regexp.MustCompile("(?s)```console\n\\$ (dsh-vision [^\n]*)\n.*?```")
	samples := 0
	for path, text := range documents(t) {
		dir := copyOfExamples(t)
		keepCurrent(t, path, block.ReplaceAllStringFunc(text, func(match string) string {
			samples++
			command := block.FindStringSubmatch(match)[1]
			return "```console\n$ " + command + "\n" + sample(t, dir, command) + "```"
		}))
	}
	if samples == 0 {
		t.Error("found no sample")
	}
}

func TestThePictureOfDoctorIsReal(t *testing.T) {
	dir := copyOfExamples(t)
	if err := os.Rename(filepath.Join(dir, "examples", "home"), filepath.Join(dir, ".dsh")); err != nil {
		t.Fatal(err)
	}
	const command = "dsh-vision doctor"
	keepCurrent(t, "docs/doctor.svg", terminalPicture("$ "+command+"\n"+sample(t, dir, command, "CLICOLOR_FORCE=1")))
}

// terminalPicture draws coloured output as an SVG.
func terminalPicture(output string) string {
	const columnWidth, lineHeight, margin = 8.4, 19, 16
	styles := map[string]string{
		"1": "font-weight:bold;", "2": "fill:#8b949e;", "31": "fill:#ff7b72;", "32": "fill:#56d364;", "33": "fill:#e3b341;", "36": "fill:#76c7ff;",
	}
	styled := regexp.MustCompile("\x1b\\[([0-9;]+)m([^\x1b]*)\x1b\\[0m")
	lines := strings.Split(strings.TrimRight(output, "\n"), "\n")
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14" fill="#e6edf3">`+"\n",
		80*columnWidth+2*margin, len(lines)*lineHeight+2*margin)
	svg.WriteString(`<rect width="100%" height="100%" rx="8" fill="#0d1117"/>` + "\n")
	for i, line := range lines {
		spans := styled.ReplaceAllStringFunc(html.EscapeString(line), func(match string) string {
			parts, style := styled.FindStringSubmatch(match), ""
			for code := range strings.SplitSeq(parts[1], ";") {
				style += styles[code]
			}
			return fmt.Sprintf(`<tspan style="%s">%s</tspan>`, style, parts[2])
		})
		fmt.Fprintf(&svg, `<text x="%d" y="%d" textLength="%.1f" xml:space="preserve" style="white-space:pre">%s</text>`+"\n",
			margin, margin+(i+1)*lineHeight-5, float64(ansi.StringWidth(line))*columnWidth, spans)
	}
	return svg.String() + "</svg>\n"
}

func TestEveryFindingCodeIsDocumented(t *testing.T) {
	source, err := os.ReadFile("detect/codes.go")
	codes := regexp.MustCompile(`= "([a-z-]+)"`).FindAllStringSubmatch(string(source), -1)
	if err != nil || len(codes) == 0 {
		t.Fatalf("found no codes: %v", err)
	}
	page := documents(t)[filepath.Join("docs", "findings.md")]
	for _, code := range codes {
		if !strings.Contains(page, "`"+code[1]+"`") {
			t.Errorf("docs/findings.md lacks %s", code[1])
		}
	}
}

func TestLinksBetweenDocumentsResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for path, text := range documents(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
