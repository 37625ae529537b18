package detect

// The codes of doctor's findings. They are stable, and docs/findings.md explains each.
const (
	codeUndeclared    = "image-undeclared"
	codeDeclined      = "image-declined"
	codeOverdeclared  = "image-overdeclared"
	codeWebPRejected  = "webp-rejected"
	codeUnfixable     = "route-unfixable"
	codeDefaultModel  = "default-model-unserved"
	codeCannotTell    = "cannot-tell"
	codeKeyIgnored    = "key-ignored"
	codeMergeIgnored  = "merge-ignored"
	codeItemSkipped   = "patch-item-skipped"
	codeRowDisabled   = "row-disabled"
	codeHidden        = "declaration-hidden"
	codeBuiltInHidden = "built-in-hidden"
	codeLineEndings   = "line-endings"
	codeImportPending = "import-pending"
	codeImportFails   = "import-rejected"
	codeImportUndoes  = "import-undoes-declaration"
	codeImportedEdit  = "imported-settings-ignored"
	codeSyntax        = "syntax-error"
	codeEmptyPatch    = "patch-empty"
	codeBadRow        = "patch-invalid"
	codeBadBundle     = "bundle-unusable"
	codeBadModality   = "modality-invalid"
	codeBadOverrides  = "overrides-misplaced"
	codeBadValue      = "value-invalid"

	// CodeUnverified marks a model of which nothing is known either way.
	CodeUnverified = "image-unverified"
)

// The codes of the changes that fix refuses.
const (
	codeContrary = "contrary-evidence"
	codeUnsafe   = "change-unsafe"
)
