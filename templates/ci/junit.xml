<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
{% for result in results %}
{% set statuses = result.exercises | map(attribute="items") | sum(start=[]) | map(attribute="status") | list %}
<testsuite name="{{ result.student }}" tests="{{ statuses | length }}" failures="{{ statuses | select("in", ["failed", "missing", "unreadable"]) | list | length }}" errors="{{ statuses | select("in", ["error", "timeout"]) | list | length }}" skipped="{{ statuses.count("ungraded") }}">
<properties>
<property name="score" value="{{ result.score | points if not result.problem }}"/>
<property name="max_score" value="{{ result.max_score | points if not result.problem }}"/>
</properties>
{% for exercise in result.exercises %}
{% for item in exercise.items %}
{% set tag = {"passed": "", "ungraded": "skipped", "error": "error", "timeout": "error"}.get(item.status, "failure") %}
<testcase classname="{{ result.student }}.{{ exercise.id }}" name="{{ item.kind }} {{ item.id }}" time="0">
{% if tag %}
<{{ tag }} message="{{ item.summary }}">{{ item.message }}</{{ tag }}>
{% endif %}
</testcase>
{% endfor %}
{% endfor %}
</testsuite>
{% endfor %}
</testsuites>
