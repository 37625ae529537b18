package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Manifest is what the gate reads in a plugin's package.json.
type Manifest struct {
	Name, Version string
	Peers         map[string]string
	// Engine is engines.dsh, or nil when the manifest has none.
	Engine *string

	// A field of the wrong type fails the gate, in the releases that read it.
	peersFault, engineFault string
}

// ID returns name@version, the key of an exemption.
func (m Manifest) ID() string { return m.Name + "@" + m.Version }

// ParseManifest reads a package.json from its bytes on disk. It fails where dsh
// cannot read the file at all; fields of the wrong type are left for Check.
func ParseManifest(data []byte) (Manifest, error) {
	fields, err := decodeObject(data)
	if err != nil {
		return Manifest{}, err
	}
	var m Manifest
	m.Name, _ = fields["name"].(string)
	m.Version, _ = fields["version"].(string)
	if peers, found := fields["peerDependencies"]; found {
		m.Peers, m.peersFault = readPeers(peers)
	}
	if engines, found := fields["engines"]; found {
		m.Engine, m.engineFault = readEngine(engines)
	}
	return m, nil
}

func readPeers(value any) (peers map[string]string, fault string) {
	entries, ok := value.(map[string]any)
	if !ok {
		return nil, "its peerDependencies is not an object"
	}
	peers = make(map[string]string, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if peers[name], ok = entries[name].(string); !ok {
			return nil, fmt.Sprintf("the range of its peer %q is not a string", name)
		}
	}
	return peers, ""
}

func readEngine(value any) (engine *string, fault string) {
	engines, ok := value.(map[string]any)
	if !ok {
		return nil, "its engines is not an object"
	}
	declared, found := engines["dsh"]
	if !found {
		return nil, ""
	}
	spec, ok := declared.(string)
	if !ok {
		return nil, "its engines.dsh is not a string"
	}
	return &spec, ""
}

// decodeObject reads into a map, since a struct would match keys in any case.
func decodeObject(data []byte) (map[string]any, error) {
	for _, mark := range [...]string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return nil, errors.New("it starts with a byte order mark, which dsh does not accept in JSON")
		}
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	return object, nil
}
