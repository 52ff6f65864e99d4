"""What only the papers' experiments use. The product never imports it; a recipe loads its experiment by name."""
