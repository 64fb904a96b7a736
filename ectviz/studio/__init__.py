"""From a State to what is shown or exported. No Qt and no VTK, so it is tested without a screen."""
