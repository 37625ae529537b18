package detect_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
)

const secret = "hunter2"

// generatedHome is one file of config, and what fix must make of it. The
// expectation comes from how the file was made, not from the code under test.
type generatedHome struct {
	release, file, text string
	after               map[string]string // input by route/id, for the listed models
	additions           int
}

func generateHome(random *rand.Rand) generatedHome {
	sees := map[string]bool{
		"gpt-4o": true, "openai/gpt-4o-mini:free": true, "Claude Sonnet 4.5": true, "gemini-2.5-pro": true,
		"glm-5.3": false, "gpt-3.5-turbo": false, "team-vl": false, "模型 甲": false, "llava-Q4_K_M.gguf": false,
	}
	ids := make([]string, 0, len(sees))
	for id := range sees {
		ids = append(ids, id)
	}
	slices.Sort(ids)

	home := generatedHome{after: map[string]string{}}
	models := func(route, key string) (list array) {
		for _, at := range random.Perm(len(ids))[:1+random.IntN(4)] {
			id := ids[at]
			entry, input := object{{"id", id}, {"name", "Model #" + id}}, "text"
			switch choice := random.IntN(6); {
			case choice == 0:
				entry = append(entry, field{key, array{"text"}})
			case choice == 1:
				entry, input = append(entry, field{key, array{"text", "image"}}), "text, image"
			case sees[id]:
				input = "text, image"
				home.additions++
			}
			random.Shuffle(len(entry), func(i, j int) { entry[i], entry[j] = entry[j], entry[i] })
			list, home.after[route+"/"+id] = append(list, entry), input
		}
		return list
	}
	var routes object
	for i := range 1 + random.IntN(3) {
		name := fmt.Sprint("gateway", i)
		route := object{
			{"api", "openai-completions"},
			{"baseURL", "http://127.0.0.1:9/v1?key=" + secret},
			{"headers", object{{"X-Team", secret}}},
			{"models", models(name, "input")},
		}
		random.Shuffle(len(route), func(i, j int) { route[i], route[j] = route[j], route[i] })
		routes = append(routes, field{name, route})
	}
	sections := object{{"llm-pi-ai", object{{"providers", routes}}}}
	if random.IntN(2) == 0 {
		sections = append(sections, field{"llm-deepseek", object{{"models", models("deepseek-official", "inputModalities")}}})
	}

	var root any = sections
	home.release, home.file = "0.1.0-rc.8", "settings.yaml"
	if random.IntN(2) == 0 {
		var items array
		for _, section := range sections {
			items = append(items, object{{"id", section.key}, {"config", section.value}})
		}
		root = items
		home.release = []string{"0.1.0-rc.8", "0.1.5-rc.2", "0.2.2-rc.5"}[random.IntN(3)]
		home.file = []string{"cordis.patch.yml", "profiles/web/cordis.patch.yml"}[random.IntN(2)]
	}
	home.text = randomLayout(random).document(root)
	return home
}

func TestFixOverGeneratedLayouts(t *testing.T) {
	for seed := range uint64(600) {
		generated := generateHome(rand.New(rand.NewPCG(seed, 0)))
		if !t.Run(fmt.Sprint(seed), generated.check) {
			t.Fatalf("%s:\n%s", generated.file, generated.text)
		}
	}
}

func (g generatedHome) check(t *testing.T) {
	options := dsh.Options{Home: t.TempDir(), Version: g.release}
	path := filepath.Join(options.Home, g.file)
	must(t, patch.WriteFile(path, []byte(g.text)))
	journal := patch.Journal{Dir: t.TempDir()}
	fix := func() *detect.Outcome {
		home, err := dsh.Open(options)
		must(t, err)
		outcome, err := new(detect.Doctor).Fix(home, detect.Request{})
		must(t, err)
		return outcome
	}

	first := fix()
	if strings.Contains(first.Plan.Diff(), secret) || len(first.Refused) > 0 {
		t.Errorf("refused %v; diff:\n%s", first.Refused, first.Plan.Diff())
	}
	_, err := journal.Write(first.Plan, "fix")
	must(t, err)
	written, err := os.ReadFile(path)
	must(t, err)
	if !onlyAddsDeclarations(g.text, string(written), g.additions) {
		t.Errorf("want %d declarations added and no other byte changed:\n%s", g.additions, written)
	}

	second := fix()
	got := map[string]string{}
	for _, m := range second.Home.Profiles[0].Models() {
		if m.Listed {
			got[m.Name()] = detect.Modalities(m.Input)
		}
	}
	if diff := cmp.Diff(g.after, got); diff != "" || len(second.Changes) > 0 {
		t.Errorf("a second fix makes %v; inputs (-want +got):\n%s", second.Changes, diff)
	}

	if g.additions > 0 {
		_, _, err = journal.Undo(nil)
		must(t, err)
	}
	if restored, _ := os.ReadFile(path); string(restored) != g.text {
		t.Errorf("undo left:\n%s", restored)
	}
}

// onlyAddsDeclarations reports whether after is before with exactly so many
// declarations put in, each with the file's own line ending.
func onlyAddsDeclarations(before, after string, count int) bool {
	newline := "\n"
	if strings.Contains(before, "\r\n") {
		newline = "\r\n"
	}
	declaration := regexp.MustCompile(`^(, |,?` + newline + ` *)(input(Modalities)?: \[text, image\]|"input(Modalities)?": \["text", "image"\])`)
	var matches func(before, after string, count int) bool
	matches = func(before, after string, count int) bool {
		for i := 0; count > 0 && i <= len(before) && i < len(after); i++ {
			if added := declaration.FindString(after[i:]); added != "" && matches(before[i:], after[i+len(added):], count-1) {
				return true
			}
			if i == len(before) || before[i] != after[i] {
				break
			}
		}
		return count == 0 && before == after
	}
	return matches(before, after, count)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
