use claimsift_core::table::{CsvWriter, ResultColumns};

fn header(input: &[&str], id: Option<usize>) -> String {
    let input: Vec<String> = input.iter().map(|name| name.to_string()).collect();
    ResultColumns::new(&input, id, false).header.join(",")
}

#[test]
fn the_inputs_columns_are_kept_and_never_share_a_name_with_a_result() {
    assert_eq!(header(&["text", "ID"], Some(1)), "id,text,label,score,decision,reasons,language");
    assert_eq!(
        header(&["id", "key", "Label", "original_label"], Some(1)),
        "id,original_id,key,original_original_Label,original_label,label,score,decision,reasons,language"
    );
}

#[test]
fn formulas_are_guarded_and_numbers_are_not() {
    let mut writer = CsvWriter::new(Vec::new());
    writer
        .write_row(["=1+1", "@ana hi", " +1", "-1+1", "'=x", "-1.5", "'tis", "1498000000000000001"])
        .unwrap();
    let written = String::from_utf8(writer.finish().unwrap()).unwrap();
    assert_eq!(written, "'=1+1,'@ana hi,' +1,'-1+1,''=x,-1.5,'tis,1498000000000000001\n");
}
