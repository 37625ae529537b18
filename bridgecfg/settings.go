// Package bridgecfg holds the settings of the vision bridge, and mounts its plugin
// in a dsh profile.
//
// A setting comes from a flag, else the environment, else vision-bridge.json.
// A key is the exception to plain precedence: it stays with the origin that it
// was set with.
package bridgecfg

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/baseurl"
	"github.com/dsh-vision/dsh-vision/internal/credentials"
)

// defaultModel is what settings written for @dsh-extension/dsh-vision-bridge mean
// when they name no model.
const defaultModel = "gpt-4o-mini"

// Key names a setting as the file does.
type Key string

// The settings.
const (
	Enabled   Key = "enabled"
	Route     Key = "route"
	BaseURL   Key = "baseUrl"
	Model     Key = "model"
	APIKey    Key = "apiKey"
	APIKeyEnv Key = "apiKeyEnv"
)

// Keys lists the settings in the order that they are shown.
func Keys() []Key { return []Key{Enabled, Route, BaseURL, Model, APIKey, APIKeyEnv} }

// Variable is the environment variable that sets k.
func (k Key) Variable() string {
	words := strings.NewReplacer("Url", "_URL", "Key", "_KEY", "Env", "_ENV").Replace(string(k))
	return "DSH_VISION_BRIDGE_" + strings.ToUpper(words)
}

// Values are settings as text. Where they are changes, an empty one clears a setting.
type Values map[Key]string

// Source is where a value comes from.
type Source string

// The sources. Unset is the source of an empty value.
const (
	Unset       Source = ""
	FromDefault Source = "default"
	FromFile    Source = "file"
	FromEnv     Source = "environment"
	FromFlag    Source = "flag"
)

// Value is a setting in effect.
type Value struct {
	Key    Key
	Text   string // may be secret; see Shown
	Source Source
	// HiddenBy names the variable, if any, that keeps the file's value from applying.
	HiddenBy string
}

// Shown is the value without what could be a key.
func (v Value) Shown() string {
	switch {
	case v.Text == "":
		return ""
	case v.Key == APIKey:
		return credentials.Mask(v.Text)
	case v.Key == APIKeyEnv:
		return credentials.ShowName(v.Text)
	case v.Key == BaseURL:
		return baseurl.Display(v.Text)
	}
	return v.Text
}

// Abridged reports a URL that has a query or user info, which Shown leaves out.
func (v Value) Abridged() bool {
	u, err := baseurl.Parse(v.Text)
	return v.Key == BaseURL && err == nil && (u.RawQuery != "" || u.User != nil)
}

// Settings are the values in effect. At most one of Route and BaseURL is set, and
// at most one of APIKey and APIKeyEnv. Beside a Route, the others override its own.
type Settings struct {
	// Path is the settings file, which need not exist.
	Path string
	// KeyWithheld tells that a key is set for another origin than BaseURL's.
	KeyWithheld bool

	values map[Key]Value
	saved  Values
}

// Saved returns what the file holds for a setting, in effect or not.
func (s *Settings) Saved(k Key) Value { return Value{Key: k, Text: s.saved[k], Source: FromFile} }

// Get returns a setting with its origin.
func (s *Settings) Get(k Key) Value {
	v := s.values[k]
	v.Key = k
	return v
}

// Enabled reports whether the plugin is to bridge images.
func (s *Settings) Enabled() bool { return s.Get(Enabled).Text == "true" }

// Path returns the settings file of a dsh home.
func Path(home string) string {
	return cmp.Or(os.Getenv("DSH_VISION_BRIDGE_CONFIG"), filepath.Join(home, "vision-bridge.json"))
}

// Load resolves the settings of a dsh home. An empty flag sets the file's value
// aside, as saving it would.
func Load(home string, flags Values) (*Settings, error) {
	_, saved, err := readFile(Path(home))
	if err != nil {
		return nil, err
	}
	cleared := Values{}
	for k, text := range flags {
		if text == "" {
			cleared[k] = ""
		}
	}
	env := environment()
	saved, _ = saved.with(cleared, env)
	s := resolve(flags, env, saved)
	s.Path = Path(home)
	return s, nil
}

func environment() Values {
	values := Values{}
	for _, k := range Keys() {
		values[k] = strings.TrimSpace(os.Getenv(k.Variable()))
	}
	return values
}

type layer struct {
	source Source
	values Values
}

func resolve(flags, env, saved Values) *Settings {
	s := &Settings{values: map[Key]Value{}, saved: saved}
	layers := []layer{{FromFlag, flags}, {FromEnv, env}, {FromFile, saved}}
	// take sets the first of keys that the highest layer with any of them has.
	take := func(from []layer, keys ...Key) (index int) {
		for i, l := range from {
			if j := slices.IndexFunc(keys, func(k Key) bool { return l.values[k] != "" }); j >= 0 {
				s.values[keys[j]] = Value{Text: l.values[keys[j]], Source: l.source}
				return i
			}
		}
		return -1
	}

	take(append(layers, layer{FromDefault, Values{Enabled: "true"}}), Enabled)
	s.values[Enabled] = Value{Text: switchText(s.Get(Enabled).Text), Source: s.Get(Enabled).Source}

	destination := take(layers, Route, BaseURL)
	target := s.Get(BaseURL)
	if target.Text == "" {
		// A model of dsh's brings its own id and key. Only a flag says that a key is for it.
		take(layers[:max(destination, 1)], Model)
		take(layers[:1], APIKey, APIKeyEnv)
	} else {
		if take(layers, Model) < 0 && target.Source != FromFlag {
			s.values[Model] = Value{Text: defaultModel, Source: FromDefault}
		}
		entitled := layers[:1:1]
		for i, l := range layers[1:] {
			if keyMayGoTo(target.Text, l.values, layers[2-i].values) {
				entitled = append(entitled, l)
			} else if l.values.hasKey() {
				s.KeyWithheld = true
			}
		}
		s.KeyWithheld = take(entitled, APIKey, APIKeyEnv) < 0 && s.KeyWithheld
	}
	s.noteHidden()
	return s
}

func (v Values) hasKey() bool { return v[APIKey] != "" || v[APIKeyEnv] != "" }

// keyMayGoTo reports whether the key in v may be sent to target. It belongs to the
// base URL beside it or, without one, to the base URL in the other stored layer.
func keyMayGoTo(target string, v, other Values) bool {
	if v[BaseURL] == "" && v[Route] != "" {
		return false
	}
	owner := cmp.Or(v[BaseURL], other[BaseURL])
	return owner == "" || baseurl.SameOrigin(owner, target)
}

// noteHidden marks the saved values that a variable replaces or makes moot.
func (s *Settings) noteHidden() {
	for _, k := range Keys() {
		v := s.Get(k)
		if s.saved[k] == "" || v.Source == FromFile || v.Source == FromFlag {
			continue
		}
		rivals := []Key{k, Route, BaseURL}
		if k == APIKey || k == APIKeyEnv {
			rivals = []Key{APIKey, APIKeyEnv, Route, BaseURL}
		}
		if i := slices.IndexFunc(rivals, func(r Key) bool { return s.Get(r).Source == FromEnv }); i >= 0 {
			v.HiddenBy = rivals[i].Variable()
			s.values[k] = v
		}
	}
}

func switchText(text string) string {
	switch strings.ToLower(text) {
	case "false", "0", "no", "off":
		return "false"
	}
	return "true"
}
