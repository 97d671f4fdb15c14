# Write each answer after its colon, with a space between, like this:   example: 0.123
{% if set_id %}

# Leave this line as it is. It says which problem set these answers are for.
set: {{ set_id }}
{% endif %}
{% for exercise in exercises if paper.get(exercise.id) %}

{{ exercise.id }}:
{% for asked in paper[exercise.id] %}
{% if not loop.first %}

{% endif %}
{% if asked.tables %}
  # (The table is in sheet.html.)
{% endif %}
{% for line in (asked.text | plain_prose | wordwrap(92)).splitlines() %}
  # {{ line }}
{% endfor %}
{% for option in asked.options %}
  #   {{ asked.labelled(option).split() | join(" ") }}
{% endfor %}
  # Answer {{ asked.form }}.
  {{ asked.id }}:{{ " " }}
{% endfor %}
{% endfor %}
