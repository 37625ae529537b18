package dsh

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/mask"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// LayerKind says what part a file plays.
type LayerKind string

// The layers, lowest first.
const (
	BundleLayer   LayerKind = "bundle"
	ProfileLayer  LayerKind = "profile patch"
	HomeLayer     LayerKind = "home patch"
	OverlayLayer  LayerKind = "overlay"
	SettingsLayer LayerKind = "settings"
)

// Layer is one file of config.
type Layer struct {
	Kind LayerKind
	File *patch.File
	// Root is nil if the file is missing or Broken.
	Root *yamldoc.Node
	// Broken says why dsh cannot parse the file.
	Broken *patch.SyntaxError
	// BuiltIn marks the stand-in for a base bundle that is not in reach.
	BuiltIn bool

	preview *Layer // the latest edited copy, which a diff is likely to show next
}

// Editable reports whether the file is the user's own.
func (l *Layer) Editable() bool { return l != nil && l.Kind != BundleLayer }

// LayerOf is the layer that holds a span, or nil.
func (h *Home) LayerOf(span patch.Span) *Layer { return h.layers[span.File] }

// layer reads a file once, however many profiles share it.
func (h *Home) layer(path string, kind LayerKind, lock string) (*Layer, error) {
	if layer := h.byPath[path]; layer != nil {
		return layer, nil
	}
	layer := h.onDisk[path]
	if layer == nil {
		f, err := patch.ReadOptional(path)
		if err != nil {
			return nil, err
		}
		f.Lock = lock
		if layer, err = parseLayer(f, kind); err != nil {
			return nil, err
		}
		h.onDisk[path] = layer
	}
	if kind != BundleLayer {
		if planned := h.pending.Preview(layer.File); planned != layer.File {
			edited, err := parseLayer(planned, kind)
			if err != nil {
				return nil, err
			}
			layer.preview, layer = edited, edited
		}
	}
	h.byPath[path], h.layers[layer.File] = layer, layer
	return layer, nil
}

func parseLayer(f *patch.File, kind LayerKind) (*Layer, error) {
	layer := &Layer{Kind: kind, File: f}
	f.Mask = layer.mask
	if f.Missing {
		return layer, nil
	}
	var err error
	layer.Root, err = layer.parse(f)
	if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
		layer.Broken, err = syntax, nil
	}
	if limit, ok := errors.AsType[*yamldoc.LimitError](err); ok {
		line, _ := limit.Span.Position()
		err = &fs.PathError{Op: "read", Path: f.Path, Err: fmt.Errorf("line %d: %s", line, limit.Reason)}
	}
	return layer, err
}

func (l *Layer) parse(f *patch.File) (*yamldoc.Node, error) {
	if l.Kind != SettingsLayer {
		return yamldoc.Parse(f, yamldoc.Patch)
	}
	if strings.HasSuffix(f.Path, ".json") && len(bytes.TrimSpace(f.Data)) > 0 {
		if _, err := jsondoc.Parse(f); err != nil {
			return nil, err
		}
	}
	return yamldoc.Parse(f, yamldoc.Settings)
}

// mask hides the secrets in this file's content, or in an edited copy of it.
func (l *Layer) mask(data []byte) []byte {
	for _, known := range [...]*Layer{l, l.preview} {
		if known != nil && bytes.Equal(data, known.File.Data) {
			return mask.File(data, known.Root)
		}
	}
	root, _ := l.parse(&patch.File{Path: l.File.Path, Data: data}) // without a tree, more is hidden
	return mask.File(data, root)
}
