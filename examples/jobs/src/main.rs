//! Run it from this folder, where the job's files are: `cargo run`.

scrapec::include_generated!();

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The rows alone. The filters make `count` sure, and `note` may be absent.
    for row in saplings::rows() {
        let saplings::Row { number, tree, count, note } = row?;
        println!("{number}: {count} {} ({})", tree.unwrap_or_default(), note.as_deref().unwrap_or("no note"));
    }

    // The whole job, and then a pattern on what it wrote.
    saplings::run()?;
    let page = std::fs::read_to_string("out/saplings.html")?;
    println!("exported: {}", listing::Listing::extract(&page)?.trees.join(", "));
    Ok(())
}
