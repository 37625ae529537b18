package bridgecfg

import (
	"bytes"
	"fmt"
	"maps"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/credentials"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
)

// newFile is what a first change is made to. Later keys copy its layout.
const newFile = "{\n  \"enabled\": true\n}\n"

// readFile reads the settings file. A missing or blank one sets nothing.
func readFile(path string) (*patch.File, Values, error) {
	file, err := patch.ReadOptional(path)
	if err != nil {
		return nil, nil, err
	}
	if len(bytes.TrimSpace(file.Data[file.Start():])) == 0 {
		return &patch.File{Path: path, Data: []byte(newFile)}, Values{}, nil
	}
	root, err := jsondoc.Parse(file)
	if err != nil {
		return nil, nil, err
	}
	if !root.IsObject() {
		return nil, nil, &patch.SyntaxError{Span: root.Span(), Reason: "the settings must be a JSON object"}
	}
	saved := Values{}
	for _, k := range Keys() {
		value := root.Get(string(k))
		_, isBool := value.Bool()
		switch {
		case !value.Exists() || value.IsNull():
		case value.IsString():
			saved[k] = strings.TrimSpace(value.Text())
		case k == Enabled && isBool:
			saved[k] = value.Span().Text()
		case k == Enabled:
			return nil, nil, &patch.SyntaxError{Span: value.Span(), Reason: `"enabled" must be true or false`}
		default:
			return nil, nil, &patch.SyntaxError{Span: value.Span(), Reason: fmt.Sprintf("%q must be a string", k)}
		}
	}
	return file, saved, nil
}

// with returns the saved values v after changes, and whether the saved key had to
// go because it would have ended up beside another origin.
func (v Values) with(changes, env Values) (next Values, keyDropped bool) {
	next = maps.Clone(v)
	if target, moves := changes[BaseURL]; moves && target != v[BaseURL] && !keyMayGoTo(target, v, env) {
		next[APIKey], next[APIKeyEnv] = "", ""
		keyDropped = v.hasKey() && !changes.hasKey()
	}
	if changes[BaseURL] != "" {
		next[Route] = ""
	}
	if changes.hasKey() {
		next[APIKey], next[APIKeyEnv] = "", ""
	}
	maps.Copy(next, changes)
	return next, keyDropped
}

// StrayKeyError reports a change that would send a variable's key to a new origin.
type StrayKeyError struct {
	// Variable sets the key, and Name is the apiKeyEnv that would confirm it.
	Variable, Name string
}

func (e *StrayKeyError) Error() string {
	return fmt.Sprintf("%s gives the key of the saved endpoint, and would send it to the new one.\n"+
		"Unset it or, if the key is meant for the new endpoint, add `--api-key-env %s`.", e.Variable, credentials.ShowName(e.Name))
}

// checkEnvKeyStays guards the one key that cannot be removed when the saved base
// URL moves: that of an environment which names no URL of its own.
func checkEnvKeyStays(saved, changes, env Values) error {
	target := changes[BaseURL]
	if target == "" || !env.hasKey() || env[BaseURL] != "" || env[Route] != "" || keyMayGoTo(target, env, saved) {
		return nil
	}
	stray := &StrayKeyError{Variable: APIKey.Variable(), Name: APIKey.Variable()}
	if env[APIKey] == "" {
		stray = &StrayKeyError{Variable: APIKeyEnv.Variable(), Name: env[APIKeyEnv]}
	}
	if changes[APIKeyEnv] == stray.Name {
		return nil
	}
	return stray
}

// Draft is a change to the settings file that is not written yet.
type Draft struct {
	// InEffect is what the file would come to under the present environment.
	InEffect *Settings
	// KeyDropped tells that the saved key is removed, since the base URL leaves its origin.
	KeyDropped bool

	data []byte
}

// NewDraft applies changes to the settings file of a dsh home, in memory. The
// file's layout and the keys that we do not know are kept.
func NewDraft(home string, changes Values) (*Draft, error) {
	path, env := Path(home), environment()
	file, saved, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if err := checkEnvKeyStays(saved, changes, env); err != nil {
		return nil, err
	}
	next, keyDropped := saved.with(changes, env)
	for _, k := range Keys() {
		if next[k] != saved[k] {
			if file, err = put(file, k, next[k]); err != nil {
				return nil, err
			}
		}
	}
	d := &Draft{InEffect: resolve(nil, env, next), KeyDropped: keyDropped, data: file.Data}
	d.InEffect.Path = path
	return d, nil
}

// Save writes the file atomically, for its owner only. It keeps no backup, which
// would be one more copy of a key.
func (d *Draft) Save() error { return patch.WriteFile(d.InEffect.Path, d.data) }

// put returns file with k set to text or, if text is empty, without k.
func put(file *patch.File, k Key, text string) (*patch.File, error) {
	root, err := jsondoc.Parse(file)
	if err != nil {
		return nil, err
	}
	if text == "" {
		edit, present := root.Delete(string(k))
		if !present {
			return file, nil
		}
		return put(edited(file, edit), k, "") // a repeated key must not resurface
	}
	if k != Enabled {
		text = jsondoc.Quote(text)
	}
	return edited(file, root.Set(string(k), text)), nil
}

func edited(file *patch.File, edit patch.Edit) *patch.File {
	var plan patch.Plan
	plan.Add(patch.Fix{Edits: []patch.Edit{edit}})
	return plan.Preview(file)
}
