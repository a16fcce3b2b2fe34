event-handlers:
  matches: ['<button onclick="save()">Save</button>']
  misses: ['<button class="save">Save</button>']

html-injection:
  rule: { kind: attribute_name, regex: '^(v-html|x-html|\[innerHTML\]|th:utext)$' }
  matches: ['<p v-html="comment"></p>']
  misses: ['<p v-text="comment"></p>']
