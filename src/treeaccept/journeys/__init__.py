"""User journeys and UX packs: two more sources of rows and tasks for the one matrix."""
