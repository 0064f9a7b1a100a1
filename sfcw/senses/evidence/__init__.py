"""The kinds of evidence by which a sense is chosen, a module each. Each gives named `Features` for a row's senses."""
