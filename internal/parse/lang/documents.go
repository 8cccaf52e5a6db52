package lang

import "sindexer/internal/parse/outline"

var _ = register(&Language{
	Name: "markdown", Category: Docs, label: "markdown", labelled: "md", extensions: "markdown mdx mdc cheatmd",
	reader: outline.Markdown,
})

var _ = register(&Language{
	Name: "rst", Category: Docs, label: "markdown", labelled: "rst", aliases: "restructuredtext",
	reader: outline.RestructuredText,
})

var _ = register(&Language{
	Name: "tex", Category: Docs, extensions: "tex", aliases: "latex", reader: outline.TeX,
})

var _ = register(&Language{
	Name: "asciidoc", Category: Docs, extensions: "adoc asciidoc", reader: outline.Asciidoc,
})

var _ = register(&Language{Name: "org", Category: Docs, extensions: "org", reader: outline.Org})

// R generates its help pages from comments.
var _ = register(&Language{Name: "rd", Category: Docs, extensions: "rd"})

var _ = register(&Language{Name: "text", Category: Docs, extensions: "txt text", aliases: "plaintext"})

// PDF is read through package document.
var PDF = register(&Language{
	Name: "pdf", Category: Docs, extensions: "pdf", binary: "*", reader: outline.Pages,
})

// DOCX is read through package document.
var DOCX = register(&Language{
	Name: "docx", Category: Docs, extensions: "docx", binary: "*", reader: outline.MarkedHeadings,
})

// Notebook is Jupyter's format, which is read through package document.
var Notebook = register(&Language{
	Name: "notebook", extensions: "ipynb", aliases: "jupyter", markup: true,
	Modules: Modules{Scheme: PythonPath},
	reader:  outline.Cells, forms: pythonForms, Family: "python", Separator: ".", features: GlobalNames,
})

// Image files are found by their paths alone.
var Image = register(&Language{
	Name: "image", Category: Docs, label: "image", labelled: "png jpg jpeg gif webp bmp ico tif tiff avif heic",
	binary: "*",
})
