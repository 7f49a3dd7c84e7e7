//! Prints each kernel of a source held in memory, with its parameters.

const SOURCE: &str = "
    template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &body) { body(); }
    void scale(float *data, float factor) { launch<class Scale>([=] { *data *= factor; }); }";

fn main() -> Result<(), Box<usn::Diagnostic>> {
    let mut options = usn::Options::default().with_file("scale.cpp", SOURCE);
    options.params = true;
    let mut unit = usn::names("scale.cpp", &options);
    if let Some(reason) = unit.diagnostics.pop().filter(|_| !unit.answered) {
        return Err(reason.into());
    }
    for kernel in &unit.kernels {
        println!("{} at {}", kernel.name, kernel.location);
        for param in kernel.params.iter().flatten() {
            println!("  {:>3}  {} {}: {}", param.offset, param.kind, param.path, param.ty);
        }
    }
    Ok(())
}
