"""Reading and writing shapes and transforms, one module a family of formats."""
