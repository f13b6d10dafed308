"""Vue's and Svelte's components, and the stubs for React, Zustand and Pinia."""

import random
import re

import pytest
from markers import Fixture, callers, check_definition, where_used

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.languages import language_of
from ragnav_lsp.languages.extraction.run import extract


def check(text, possible="never"):
    """Exactly the names between « and » are uses. Markup has no comment that could hold carets."""
    fixture = Fixture(text)
    marks = []
    for path, content in fixture.files.items():
        for number, line in enumerate(content.split("\n")):
            for mark in re.finditer("«(.*?)»", line):
                before = re.sub("[«»]", "", line[: mark.start()])
                column = len(before.encode("utf-16-le")) // 2
                marks.append((path, number, column, column + len(mark[1])))
        fixture.files[path] = re.sub("[«»]", "", content)
    answer = fixture.ask(
        lambda navigator: navigator.references(fixture.cursor, False),
        references={"possible": possible},
    )
    spans = [getattr(item, "span", item) for item in answer.items]
    assert sorted((s.path, s.line, s.column, s.end_column) for s in spans) == sorted(marks)


PLANT = """
        //- plant.ts
        export interface Plant { na$0me: string }
        export interface Pot { name: string }
        export declare function load(): Promise<Plant[]>
"""


def test_vue_expressions_keep_their_own_positions():
    check("""
        //- units.ts
        export function met$0res(n: number) { return n }
        //- Ruler.vue
        <template>
          <!-- {{ metres(0) }} -->
          <p title="metres" :a="{ é: «metres»(1) }">😀 metres {{ «metres»(2) }}</p>
          <p @click="«metres»(1); «metres»(2)" :[«metres»(3)]="1 > 0" v-if="«metres»" />
          <List v-slot="{ metres }" :size="«metres»">{{ metres }}</List>
          <p v-for="metres in «metres»(4)" :key="metres"><br>{{ metres }}</p>
          {{ «metres» }}
        </template>
        <!-- é --><script setup lang="ts">import { «metres» } from "./units"</script>
        <style>p { width: v-bind('«metres»(1)') }</style>
    """)


def test_vue_types_flow_through_refs_loops_and_props():
    check(
        PLANT
        + """
        //- Bed.vue
        <script setup lang="ts">
        import { computed, ref } from "vue"
        import type { Plant, Pot } from "./plant"
        const props = withDefaults(defineProps<{ best: Plant, pot: Pot }>(), {})
        const plants = ref<Plant[]>([])
        const first = computed(() => plants.value[0])
        first.value.«name», props.best.«name»
        </script>
        <template>
          <p v-for="({ «name» }, index) in plants">{{ first.«name» }} {{ pot.name }}</p>
          <p v-for="plant of plants" :id="plant.«name»">{{ best.«name» }}</p>
        </template>
        //- Old.vue
        <script lang="ts">
        import { defineComponent, PropType } from "vue"
        import type { Plant } from "./plant"
        export default defineComponent({
          setup(props) { return { same: props.plant } },
          props: { plant: { type: Object as PropType<Plant> } },
          computed: { own() { return this.plant } },
        })
        </script>
        <template>{{ plant.«name» }} {{ own.«name» }} {{ same.«name» }}</template>
    """
    )


@pytest.mark.parametrize(
    "script",
    [
        '<script setup lang="ts">defineProps<{ max$0Size: number }>()</script>',
        "<script setup>defineProps({ max$0Size: { type: Number } })</script>",
        "<script setup>defineProps(['max$0Size'])</script>",
        "<script>export default { props: { max$0Size: Number } }</script>",
    ],
)
def test_vue_props_in_either_case(script):
    check(f"""
        //- SeedTray.vue
        {script}
        <template><p :class="{{ «maxSize» }}">{{{{ «maxSize» }}}}</p></template>
        //- Other.vue
        <script setup>defineProps(['maxSize'])</script>
        //- Shed.vue
        <script setup>
        import SeedTray from "./SeedTray.vue"
        import Other from "./Other.vue"
        </script>
        <template><seed-tray :«max-size»="1" /><Other max-size="2" /><p max-size="3" /></template>
        //- Barn.vue
        <script>
        import Tray from "./SeedTray"
        export default {{ components: {{ Tray }} }}
        </script>
        <template><tray «maxSize»="1" /></template>
    """)


def test_vue_options_are_members_of_this():
    check("""
        //- Till.vue
        <script>
        export default {
          data() { return { to$0tal: 0 } },
          watch: { «total»() {} },
          mounted() { this.«total» = 1 },
          methods: { add() { return () => this.«total» } },
        }
        </script>
        <template><input v-model="«total»"></template>
    """)


TRAYS = """
        //- components/SeedTray.vue
        <script setup>defineProps(['maxSize'])</script>
        //- Shed.vue
        <script setup>import Tray from "./components/SeedTray.vue"</script>
        <template><Tray /></template>
        //- Barn.vue
        <template><seed-tray :max-size="1" /></template>
"""


def test_a_component_that_is_not_imported_is_a_possible_match():
    assert set(where_used(TRAYS.replace("<Tray", "<Tr$0ay"))) == {
        "Shed.vue:1 import resolved",
        "Shed.vue:2 call resolved",
        "Barn.vue:1 call possible",
    }
    assert where_used(TRAYS.replace("maxSize", "max$0Size")) == ["Barn.vue:1 write possible"]


def test_definition_from_a_hyphenated_attribute():
    check_definition("""
        //- Tray.vue
        <script setup>
        defineProps({ maxSize: Number })
        //            ^^^^^^^
        </script>
        //- Shed.vue
        <script setup>import Tray from "./Tray.vue"</script>
        <template><Tray :max-si$0ze="1" /></template>
    """)


def test_handlers_are_called_by_their_components():
    assert sorted(
        callers("""
            //- api.ts
            export function sa$0ve() {}
            //- One.vue
            <script setup>import { save } from "./api"</script>
            <template><button @click.once="save" /></template>
            //- Two.svelte
            <script>import { save } from "./api"</script>
            <button on:click|once={save} />
            //- three.tsx
            import { save } from "./api"
            export const Three = () => <button onClick={save} />
        """)
    ) == ["One", "Two", "three.Three"]


def test_a_template_in_another_language_is_a_gap():
    fixture = Fixture("""
        //- api.ts
        export function sa$0ve() {}
        //- One.vue
        <template lang="pug">button(@click="save")</template>
    """)
    (gap,) = fixture.ask(lambda navigator: navigator.where_used(fixture.cursor)).gaps
    assert list(gap.files) == ["One.vue"]


def test_svelte_blocks_and_stores():
    check(
        PLANT
        + """
        //- Bed.svelte
        <script lang="ts">
          import { writable } from "svelte/store"
          import { load, type Plant, type Pot } from "./plant"
          export let pot: Pot
          const chosen = writable<Plant>()
          let all = $state<Plant[]>([])
          $: first = all[0]
        </script>
        <p title="a {$chosen.«name»} b" on:click={() => first.«name» > "}"}>{pot.name}</p>
        {#each all as pot, index (pot.«name»)}
          {@const same = pot}
          {same.«name»}
        {:else}
          {pot.name}
        {/each}
        {#await load()}…{:then plants}{plants[0].«name»}{/await}
        {#await load() then [plant]}{#if plant.«name»}{:else if plant.«name»}{/if}{/await}
        {#snippet row(plant: Plant)}{plant.«name»}{/snippet}
    """
    )


def test_svelte_subscriptions_and_shorthands_use_the_variable():
    check("""
        //- Bed.svelte
        <script>
          let ca$0rt
          $«cart» = 1
        </script>
        <p {«cart»} class:«cart» use:«cart» bind:«cart» {...«cart»}>cart {$«cart»}</p>
        <List let:cart>{cart}</List>{«cart»}
    """)


@pytest.mark.parametrize(
    "script",
    [
        "<script>export let si$0ze = 1</script>",
        "<script>let { si$0ze = 1 } = $props()</script>",
        '<script lang="ts">interface P { si$0ze: number }; let all: P = $props()</script>',
    ],
)
def test_svelte_props(script):
    check(f"""
        //- Tray.svelte
        {script}
        //- Shed.svelte
        <script>import Tray from "./Tray.svelte"; let size</script>
        <Tray «size»={{size}} /><Tray bind:«size» /><Tray {{«size»}} /><p size="1" />
    """)


@pytest.mark.parametrize("suffix", ["vue", "svelte"])
def test_half_typed_markup_is_still_read(suffix):
    pieces = [
        *("<script>", "</script>", "<template>", "</template>", "<A ", "<p ", ">", "/>", "</p>"),
        *("{", "}", "{{", "}}", '"', "'", "=", "é", "\n", " a.b ", "v-for=", "x in y", ":c", "#d"),
        *("{#each a as ", "{/each}", "{:then ", "let:", "$: ", "export default {", "defineProps("),
    ]
    generator, language = random.Random(1), language_of(f"a.{suffix}")
    for _ in range(400):
        text = "".join(generator.choices(pieces, k=14))
        assert not Facts(extract(language, text.encode())).problem, text


def test_a_lazy_component_is_its_default_export():
    files = """
        //- Atlas.tsx
        export default function Atlas(props: { zoom: number }) {}
        //- App.tsx
        import React from "react"
        import dynamic from "next/dynamic"
        const Map = React.lazy(() => import("./Atlas"))
        const Later = dynamic(() => import("./Atlas").then((module) => module.default))
        export const App = () => <><Map «zoom»={1} /><Later «zoom»={2} /></>
        //- routes.ts
        import { lazy } from "react"
        export const routes = [{ page: lazy(() => import("./Atlas")) }]
    """
    check(files.replace("{ zoom", "{ zo$0om"))
    uses = where_used(re.sub("[«»]", "", files).replace("n Atlas", "n At$0las"))
    assert {"App.tsx:5 call resolved", "routes.ts:2 import resolved"} <= set(uses)


def test_zustand_stores():
    check("""
        //- store.ts
        import { create } from "zustand"
        import { persist } from "zustand/middleware"
        interface Bears { co$0unt: number }
        const useOne = create<Bears>((set, get) => ({ «count»: get().«count» }))
        const useTwo = create<Bears>()(persist(() => load()))
        useOne((state) => state.«count»), useOne().«count», useTwo.getState().«count»
    """)


def test_pinia_stores():
    check(
        PLANT
        + """
        //- stores.ts
        import { defineStore, storeToRefs } from "pinia"
        import { ref } from "vue"
        import { Plant } from "./plant"
        const useBed = defineStore("bed", () => { const best = ref<Plant>(); return { best } })
        const useShed = defineStore("shed", {
          state: () => ({ all: [] as Plant[] }),
          getters: { first: (state) => state.all[0] },
          actions: { label() { return this.first.«name» + this.all[0].«name» } },
        })
        useBed().best.«name», useShed().first.«name», storeToRefs(useShed()).all.value[0].«name»
        const { best } = storeToRefs(useBed())
        best.value.«name»
    """
    )


def test_declared_global_components_are_resolved():
    declared = """
        //- components.d.ts
        export {}
        declare module "vue" {
          interface GlobalComponents {
            SeedTray: typeof import("./components/SeedTray.vue")["default"]
          }
        }
    """
    assert "Barn.vue:1 call resolved" in where_used(TRAYS.replace("<Tray", "<Tr$0ay") + declared)
    assert where_used(TRAYS.replace("maxSize", "max$0Size") + declared) == [
        "Barn.vue:1 write resolved"
    ]


@pytest.mark.parametrize("specifier", ["$lib/units", "@/lib/units", "~/lib/units"])
def test_the_aliases_that_bundlers_set_up(specifier):
    check(f"""
        //- web/package.json
        {{}}
        //- web/src/lib/units.ts
        export function met$0res() {{}}
        //- web/src/routes/+page.svelte
        <script>import {{ «metres» }} from "{specifier}"</script>
    """)


def test_store_members_in_strings():
    assert where_used("""
        //- store.js
        import { defineStore } from "pinia"
        export const useCart = defineStore("cart", { actions: { em$0pty() {} } })
        //- use.js
        import { useCart } from "./store"
        mapActions(useCart, ["empty"])
        store.dispatch("cart/empty")
        events.dispatch("empty")
    """) == ["use.js:2 call resolved", "use.js:3 call possible"]


def test_callers_follow_a_function_out_of_a_composable():
    assert callers("""
        //- form.ts
        export function useForm() { function sa$0ve() {}; return { save } }
        //- Form.vue
        <script setup>import { useForm } from "./form"; const { save } = useForm()</script>
        <template><button @click="save" /></template>
    """) == ["Form"]


def test_an_index_component_has_its_folders_name():
    assert where_used(
        """
        //- Tray/index.vue
        <template><p /></template>
        //- routes.js
        export const short = () => import("./Tray")
        export const long = () => import("./Tray/index.vue")
    """,
        "Tray",
    ) == ["routes.js:1 import resolved", "routes.js:2 import resolved"]


@pytest.mark.parametrize("typed", ["const a = f(", 'const a = "open', "a."])
@pytest.mark.parametrize(
    ("suffix", "markup"), [("vue", "<template>{{ «last»() }}</template>"), ("svelte", "{«last»()}")]
)
def test_a_half_typed_script_spares_its_other_functions_and_the_markup(typed, suffix, markup):
    check(f"""
        //- Bed.{suffix}
        <script setup>
        function first() {{
          {typed}
        }}
        function la$0st() {{}}
        </script>
        {markup}
    """)


def test_a_vue_template_reaches_a_component_in_any_form():
    text = """
        //- Class.vue
        <template><a @click="inClass" /></template>
        <script lang="ts">@Component export default class Till extends Vue { inClass() {} }</script>
        //- Named.vue
        <template><a @click="inVariable" /></template>
        <script>const Till = { methods: { inVariable() {} } }; export default Till</script>
        //- Apart.vue
        <template><a @click="inScript">{{ total | asMoney }}</a></template>
        <script src="./apart.js"></script>
        //- apart.js
        export default { methods: { inScript() {} } }
        //- filters/index.js
        export function asMoney(amount) {}
    """
    assert where_used(text, "inClass") == ["Class.vue:1 call resolved"]
    assert where_used(text, "inVariable") == ["Named.vue:1 call possible"]
    assert where_used(text, "inScript") == ["Apart.vue:1 call possible"]
    assert where_used(text, "asMoney") == ["Apart.vue:1 read possible"]


def test_a_svelte_snippet_is_a_prop_and_an_export_is_a_member():
    text = """
        //- List.svelte
        <script lang="ts">
        interface Props { ro$0w: Snippet }
        let props: Props = $props()
        export function reset() {}
        </script>
        //- Page.svelte
        <script>import List from "./List.svelte"; let list</script>
        <List bind:this={list}>{#snippet row(item)}{item}{/snippet}</List>
        {#snippet row()}{/snippet}
        <a onclick={() => list.reset()} />
    """
    assert where_used(text) == ["Page.svelte:2 write resolved"]
    assert where_used(text, "reset") == ["Page.svelte:4 call possible"]
