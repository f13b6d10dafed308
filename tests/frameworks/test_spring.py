"""Spring's endpoints and repositories, and Mockito's mocks."""

from markers import Fixture, callers, check_references, where_used

APPLICATION = """
    //- Paths.java
    class Paths { static final String API = "/api"; }
    //- Pets.java
    import org.springframework.web.bind.annotation.*;
    @RestController @RequestMapping(Paths.API + "/pets")
    class Pets {
        @GetMapping("/{id}") Object show(int id) { return null; }
        @GetMapping({"/new", "/add"}) Object form() { return null; }
        @RequestMapping(method = {RequestMethod.PUT, RequestMethod.POST}) void save() {}
        @ModelAttribute Object owner() { return null; }
    }
    @FeignClient interface Others { @GetMapping("/others") Object all(); }
    //- Vets.kt
    import org.springframework.web.bind.annotation.GetMapping
    class Vets {
        @GetMapping(value = ["/vets"])
        fun list() = 1
    }
    //- PetsTest.java
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
    class PetsTest {
        void run(int id, java.util.Map<String, String> seen) {
            mvc.perform(get("/api/pets/{id}", id));
            mvc.perform(get("/api/pets/new"));
            String url = Paths.API + "/pets/" + id;
            template.getForObject(url, String.class);
            client.put().uri("/api/pets").exchange();
            seen.get("/api/pets/1");
        }
    }
"""


def test_mappings_are_endpoints():
    items = Fixture(APPLICATION).ask(lambda navigator: navigator.endpoints()).items
    assert sorted((item.path, sorted(item.methods), item.name) for item in items) == [
        ("/api/pets", ["POST", "PUT"], "save"),
        ("/api/pets/add", ["GET"], "form"),
        ("/api/pets/new", ["GET"], "form"),
        ("/api/pets/{id}", ["GET"], "show"),
        ("/vets", ["GET"], "list"),
    ]


def test_a_request_is_a_use_of_its_handler():
    assert where_used(APPLICATION, "Pets.show") == [
        f"PetsTest.java:{n} link resolved" for n in (4, 7)
    ]
    assert where_used(APPLICATION, "Pets.form") == ["PetsTest.java:5 link resolved"]
    assert where_used(APPLICATION, "Pets.save") == ["PetsTest.java:8 link resolved"]


def test_a_url_with_variables_fits_a_parameter_that_has_a_pattern():
    assert where_used("""
        //- Pets.java
        import org.springframework.web.bind.annotation.*;
        class Pets { @GetMapping("/pets/{id:[0-9]+}") void $0show(int id) {} }
        //- PetsTest.java
        import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
        class PetsTest { void run(int id) {
            mvc.perform(get("/pets/{id}", id));
            mvc.perform(get(String.format("/pets/%d", id)));
            mvc.perform(get("/pets/%d".formatted(id)));
            mvc.perform(get("/pets/new"));
        } }
    """) == [f"PetsTest.java:{n} link resolved" for n in (3, 4, 5)]


def test_a_model_attribute_runs_before_each_handler():
    assert sorted(callers(APPLICATION, "Pets.owner")) == ["Pets.form", "Pets.save", "Pets.show"]


def test_types_flow_through_repositories_and_mocks():
    check_references("""
        //- Pet.java
        import org.springframework.data.jpa.repository.JpaRepository;
        class Pet { void $0feed(Pet other) {} void feed(Pet other, int times) {} }
        interface Pets extends JpaRepository<Pet, Integer> {}
        //- Use.java
        import static org.mockito.Mockito.*;
        import org.springframework.data.domain.Pageable;
        class Use {
            void go(Pets pets, Pageable page) {
                pets.findById(1).orElseThrow().feed(null);
                //                             ^
                pets.findAll(page).getContent().forEach(pet -> pet.feed(pet));
                //                                                 ^
                verify(mock(Pet.class), times(1)).feed(any());
                //                                ^
            }
        }
    """)
