package semverlint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

// The codes of findings about installed plugins.
const (
	CodeSkipped          = "plugin-skipped"
	CodeExempted         = "plugin-exempted"
	CodeMissing          = "plugin-missing"
	CodeExemptionIgnored = "exemption-ignored"
)

// Plugin is an installed plugin and what the gate does with it.
type Plugin struct {
	Profile       string
	Name, Version string
	File          *patch.File
	gate.Verdict
}

// InstalledReport is the result of running installed plugins through the gate.
// Its ranges are those of the plugins, and no finding has a fix.
type InstalledReport struct {
	Plugins []Plugin
	Report
}

// CheckInstalled tells which of the profiles' plugins dsh would skip at release.
func CheckInstalled(profiles []Profile, release *semver.Version, releases Releases) (InstalledReport, error) {
	var report InstalledReport
	for _, profile := range profiles {
		check := profileCheck{Profile: profile, release: release, report: &report}
		if err := check.run(); err != nil {
			return InstalledReport{}, err
		}
	}
	files := make([]*patch.File, len(report.Plugins))
	for i, plugin := range report.Plugins {
		files[i] = plugin.File
	}
	for _, r := range Lint(files, releases).Ranges {
		if r.Proposed = ""; r.Gated() {
			report.Ranges = append(report.Ranges, r)
		}
	}
	return report, nil
}

type profileCheck struct {
	Profile
	release    *semver.Version
	exemptions gate.Exemptions
	report     *InstalledReport
}

func (c *profileCheck) add(finding diag.Finding) {
	c.report.Findings = append(c.report.Findings, finding)
}

func (c *profileCheck) run() error {
	root, err := jsondoc.Parse(c.Manifest)
	if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok && !c.Manifest.Missing {
		c.add(unreadableManifest(syntax.Span, syntax.Reason))
	}
	if err := c.readExemptions(); err != nil {
		return err
	}
	dependencies, seen := root.Get(string(Dependencies)), map[string]bool{"": true}
	for _, module := range c.Modules {
		path := c.locate(module, dependencies)
		file, err := readManifestFile(path)
		switch {
		case seen[path] || err == nil && seen[file.Target()]:
		case errors.Is(err, fs.ErrNotExist):
			c.add(diag.Finding{
				Code: CodeMissing, Severity: diag.Warning, Span: module.Span,
				Message: fmt.Sprintf("%s cannot be checked: it is not installed in profile %s", packageName(module.Specifier), c.Name),
			})
		case err != nil:
			return err
		default:
			seen[file.Target()] = true
			c.checkPlugin(module, file)
		}
		seen[path] = true
	}
	return nil
}

func (c *profileCheck) readExemptions() error {
	if gate.BasisFor(c.release, false) == gate.NoGate {
		return nil
	}
	file, err := patch.ReadOptional(filepath.Join(c.dir(), gate.ExemptionsFile))
	if err != nil || file.Missing {
		return err
	}
	var problems []string
	c.exemptions, problems = gate.ParseExemptions(file.Data)
	for _, problem := range problems {
		c.add(diag.Finding{
			Code: CodeExemptionIgnored, Severity: diag.Warning, Span: file.Span(0, 0),
			Message: fmt.Sprintf("dsh ignores exemptions in profile %s: %s", c.Name, problem),
		})
	}
	return nil
}

func (c *profileCheck) checkPlugin(module Module, file *patch.File) {
	m, err := gate.ParseManifest(file.Data)
	plugin := Plugin{c.Name, cmp.Or(m.Name, module.Specifier), m.Version, file, gate.Check(m, c.release.String(), c.exemptions)}
	if err != nil {
		plugin.Skipped, plugin.Reason = true, "dsh cannot read its package.json, as "+err.Error()
	}
	c.report.Plugins = append(c.report.Plugins, plugin)

	finding := diag.Finding{Span: unmetSpan(plugin), Notes: []diag.Note{{Kind: "reason", Text: plugin.Reason}}}
	switch {
	case plugin.Exempted:
		finding.Code, finding.Severity = CodeExempted, diag.Warning
		finding.Message = fmt.Sprintf("dsh %s loads %s in profile %s only because %s allows it", c.release, plugin.Name, c.Name, gate.ExemptionsFile)
		finding.Help = "update the plugin: the exemption ends with the next dsh release"
	case plugin.Skipped:
		finding.Code, finding.Severity = CodeSkipped, diag.Error
		finding.Message = fmt.Sprintf("dsh %s skips %s in profile %s", c.release, plugin.Name, c.Name)
		finding.Help = "update the plugin"
		if len(plugin.Unmet) > 0 {
			finding.Help += ", or accept the risk with `dsh plugin allow-version`"
		}
	default:
		return
	}
	c.add(finding)
}

// unmetSpan is the first range that misses the release, or the top of the file.
func unmetSpan(plugin Plugin) patch.Span {
	root, err := jsondoc.Parse(plugin.File)
	switch {
	case err != nil || len(plugin.Unmet) == 0:
		return plugin.File.Span(0, 0)
	case plugin.Basis == gate.Engine:
		return root.Get(string(Engines), "dsh").Span()
	}
	return root.Get(string(PeerDependencies), plugin.Unmet[0].Name).Span()
}
