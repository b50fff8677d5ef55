"""Named, tagged inputs, each with the reason that it exists."""
