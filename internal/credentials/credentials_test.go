package credentials

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// keyringWith writes files under a fresh working directory, with the home in home/.
func keyringWith(t *testing.T, files map[string]string) Keyring {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("K", "")
	if err := os.Mkdir("home", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Keyring{Home: "home", Store: filepath.Join("home", "store")}
}

func TestOrder(t *testing.T) {
	k := keyringWith(t, map[string]string{"home/store": "K: stored", ".env": "K=project", "home/.env": "K=home"})
	expect := func(want string, removed string) {
		t.Helper()
		if got, err := k.Lookup("K"); got != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
		os.Remove(removed)
	}
	t.Setenv("K", "environment")
	expect("environment", "")
	k.StoreFirst = true
	expect("stored", "home/store")
	expect("environment", "")
	t.Setenv("K", "")
	expect("project", ".env")
	expect("home", "home/.env")
	if _, err := k.Lookup("K"); !errors.As(err, new(*MissingError)) {
		t.Errorf("got %v", err)
	}
}

func TestStoreFormats(t *testing.T) {
	for _, content := range []string{
		"K: key\n",
		"\ufeffversion: other\r\nrefs: x\r\nK: 'key'\r\n",
		"version: 1\nrefs:\n  K: key\nrecords:\n  a/b: {kind: grant, payload: {token: [1]}}\n",
	} {
		if got, err := keyringWith(t, map[string]string{"home/store": content}).Lookup("K"); got != "key" {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestBrokenStoreIsNotQuoted(t *testing.T) {
	for _, content := range []string{"A: b\nK: [sk-secret]\n", "version: 1\nrefs: sk-secret\n", "A: b\nK: sk-secret: x\n"} {
		_, err := keyringWith(t, map[string]string{"home/store": content}).Lookup("K")
		if err == nil || !strings.Contains(err.Error(), "store:2") || strings.Contains(err.Error(), "sk-") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

// But for the byte order mark, the wanted values are those of Node's util.parseEnv.
func TestDotenv(t *testing.T) {
	for content, want := range map[string]string{
		"\ufeffK=a\r\n":            "a",
		"export K = a # note\n":    "a",
		"K=a#b":                    "a",
		`K="a#b$HOME" # note`:      "a#b$HOME",
		"K='a=b'\n#K=c\nKK=d\n":    "a=b",
		"not a variable\nK=a\nK=b": "b",
	} {
		if got, err := keyringWith(t, map[string]string{".env": content}).Lookup("K"); got != want {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestForProvider(t *testing.T) {
	k := keyringWith(t, map[string]string{"home/store": "version: 1\nrecords:\n  llm-pi-ai/groq: {kind: api-key, key: stored}\n"})
	for _, name := range []string{"GROQ_API_KEY", "MOONSHOT_API_KEY", "ACME_API_KEY"} {
		t.Setenv(name, "variable")
	}
	t.Setenv("OPENAI_API_KEY", "")
	for route, want := range map[string]string{"groq": "stored", "moonshotai-cn": "variable", "acme": ""} {
		if got, err := k.forProvider(route); got != want || err != nil {
			t.Errorf("%s: got %q, %v", route, got, err)
		}
	}
}
