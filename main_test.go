package main

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

var update = flag.Bool("update", false, "rewrite the golden output in testdata/scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dsh-vision": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/scripts",
		Setup:               isolate,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": execWithStatus, "says": findPhrase, "json": compareJSON, "mode": compareMode, "replace": replaceInFile,
			"endpoint": startEndpoint, "reply": scriptReplies, "received": printReceived, "await": awaitRequest,
			"picture": writePicture, "frame": writeFramedRequest, "expand": expandFiles,
		},
	})
}

// isolate keeps a script away from the real dsh home and any installed dsh.
// The home is the script's own home/ folder.
func isolate(env *testscript.Env) error {
	ownBinary, _, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
	env.Setenv("PATH", ownBinary)
	env.Setenv("DSH_HOME", filepath.Join(env.WorkDir, "home"))
	for _, name := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA"} {
		env.Setenv(name, filepath.Join(env.WorkDir, "user"))
	}
	return nil
}

// status N PROGRAM [ARG...] runs a program and requires its exit status.
func execWithStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program [arg...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// says PHRASE looks for words in the last stdout and stderr, wherever lines were wrapped.
func findPhrase(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: says phrase")
	}
	output := strings.Join(strings.Fields(ts.ReadFile("stdout")+" "+ts.ReadFile("stderr")), " ")
	if strings.Contains(output, args[0]) == negated {
		ts.Fatalf("looked for %q", args[0])
	}
}

// json PATH WANT compares a gjson path of the last stdout. A string is compared
// bare and anything else as compact JSON.
func compareJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json path want")
	}
	output := ts.ReadFile("stdout")
	if !gjson.Valid(output) {
		ts.Fatalf("stdout is not one JSON value")
	}
	value := gjson.Get(output, args[0])
	got := value.Str
	if value.Type != gjson.String {
		got = gjson.Get(value.Raw, "@ugly").Raw
	}
	if (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

// mode OCTAL FILE compares a file's permissions.
func compareMode(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: mode octal file")
	}
	info, err := os.Stat(ts.MkAbs(args[1]))
	ts.Check(err)
	if got := strconv.FormatUint(uint64(info.Mode().Perm()), 8); got != strings.TrimLeft(args[0], "0") {
		ts.Fatalf("%s has mode %s", args[1], got)
	}
}

// replace FILE OLD NEW replaces text in a file. OLD and NEW take Go's escapes,
// and an empty OLD means the start of the file.
func replaceInFile(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace file old new")
	}
	unescape := func(s string) string {
		plain, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
		ts.Check(err)
		return plain
	}
	content, old, replacement := ts.ReadFile(args[0]), unescape(args[1]), unescape(args[2])
	switch {
	case old == "":
		content = replacement + content
	case strings.Contains(content, old):
		content = strings.ReplaceAll(content, old, replacement)
	default:
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o666))
}
