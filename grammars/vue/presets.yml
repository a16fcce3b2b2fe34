event-handlers:
  matches: ['<template><button @click="save">Save</button></template>']
  misses: ['<template><button class="save">Save</button></template>']
