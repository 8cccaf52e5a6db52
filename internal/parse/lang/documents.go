package lang

import "sindexer/internal/parse/outline"

var _ = register(&Language{
	Name: "markdown", Category: Docs, label: "markdown", labelled: "md", extensions: "markdown mdx mdc",
	reader: outline.Markdown, features: EmbedsCode | Auxiliary,
})

var _ = register(&Language{
	Name: "rst", Category: Docs, label: "markdown", labelled: "rst", aliases: "restructuredtext",
	reader: outline.RestructuredText, features: EmbedsCode | Auxiliary,
})

var _ = register(&Language{
	Name: "tex", Category: Docs, extensions: "tex", aliases: "latex", reader: outline.TeX,
	features: EmbedsCode | Auxiliary,
})

var _ = register(&Language{
	Name: "asciidoc", Category: Docs, extensions: "adoc asciidoc", reader: outline.AsciiDoc,
	features: EmbedsCode | Auxiliary,
})

var _ = register(&Language{
	Name: "org", Category: Docs, extensions: "org", reader: outline.Org, features: EmbedsCode | Auxiliary,
})

var _ = register(&Language{
	Name: "text", Category: Docs, extensions: "txt text", aliases: "plaintext", features: EmbedsCode | Auxiliary,
})

// PDF is read through package document.
var PDF = register(&Language{
	Name: "pdf", Category: Docs, extensions: "pdf", binary: "*", reader: outline.Pages,
	features: EmbedsCode | Auxiliary,
})

// DOCX is read through package document.
var DOCX = register(&Language{
	Name: "docx", Category: Docs, extensions: "docx", binary: "*", reader: outline.MarkedHeadings,
	features: EmbedsCode | Auxiliary,
})

// Notebook is Jupyter's format, which is read through package document.
var Notebook = register(&Language{
	Name: "notebook", extensions: "ipynb", aliases: "jupyter", markup: true,
	reader: outline.Cells, Family: "python", Separator: ".", features: GlobalNames,
	forms: pythonForms,
})

// Image files are found by their paths alone.
var Image = register(&Language{
	Name: "image", Category: Docs, label: "image", labelled: "png jpg jpeg gif webp bmp ico tif tiff avif heic",
	binary: "*", features: EmbedsCode | Auxiliary,
})
