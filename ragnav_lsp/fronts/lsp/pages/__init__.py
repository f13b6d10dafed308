"""Routes and lineage as Markdown pages, for editors that have no plugin to show them."""
