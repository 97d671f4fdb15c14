"""A whole class: students, rosters, downloads, staff's decisions and the gradebook."""
