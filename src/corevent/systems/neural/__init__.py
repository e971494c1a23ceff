"""One pretrained encoder with joint heads for spans, types, realis and antecedents."""
