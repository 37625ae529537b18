package detect

// Codes are stable, and docs/findings.md explains each. These are the verdicts on
// a model, which probe reports too.
const (
	CodeUndeclared   = "image-undeclared"
	CodeOverdeclared = "image-overdeclared"
	CodeUnverified   = "image-unverified"
	CodeWebPRejected = "webp-rejected"
)

// The codes of doctor's other findings.
const (
	codeDeclined      = "image-declined"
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
)

// The codes of the changes that fix refuses.
const (
	codeContrary = "contrary-evidence"
	codeUnsafe   = "change-unsafe"
)
