"""What English news calls places, where GeoNames' packages do not say. Each item is a code and its names."""


def _table(items: str) -> dict[str, list[str]]:
    pairs = (item.split(maxsplit=1) for item in " ".join(items.split()).split("; "))
    return {code: names.split("/") for code, names in pairs}


COUNTRIES = _table("""
    US US/USA/America/United States of America; GB UK/Britain; AE UAE; NL Holland; CZ Czech Republic; KR Korea;
    CD Congo/Democratic Republic of Congo; CG Congo/Republic of Congo/Congo-Brazzaville; BA Bosnia/Bosnia-Herzegovina;
    MM Burma; MO Macau; MK Macedonia;
    SZ Swaziland; TL East Timor; CV Cape Verde; TT Trinidad;
    SA Saudi; PS Palestine/Palestinian Territories; FK Falklands; AG Antigua; PG PNG; NZ NZ; VA Vatican
""")

DEMONYMS = _table("""
    AF Afghan; AL Albanian; DZ Algerian; AO Angolan; AR Argentine/Argentinian; AM Armenian; AU Australian; AT Austrian;
    AZ Azerbaijani/Azeri; BS Bahamian; BH Bahraini; BD Bangladeshi; BB Barbadian; BY Belarusian; BE Belgian;
    BZ Belizean; BJ Beninese; BT Bhutanese; BO Bolivian; BA Bosnian; BW Botswanan; BR Brazilian; BG Bulgarian;
    BF Burkinabe; BI Burundian; KH Cambodian; CM Cameroonian; CA Canadian; TD Chadian; CL Chilean; CN Chinese;
    CO Colombian; CD Congolese; CR Costa Rican; HR Croatian; CU Cuban; CY Cypriot; CZ Czech; DK Danish; DJ Djiboutian;
    DO Dominican; EC Ecuadorian/Ecuadorean; EG Egyptian; SV Salvadoran; ER Eritrean; EE Estonian; ET Ethiopian;
    FJ Fijian; FI Finnish; FR French; GA Gabonese; GM Gambian; GE Georgian; DE German; GH Ghanaian; GR Greek;
    GT Guatemalan; GN Guinean; GY Guyanese; HT Haitian; HN Honduran; HU Hungarian; IS Icelandic; IN Indian;
    ID Indonesian; IR Iranian; IQ Iraqi; IE Irish; IL Israeli; IT Italian; CI Ivorian; JM Jamaican; JP Japanese;
    JO Jordanian; KZ Kazakh; KE Kenyan; XK Kosovan/Kosovar; KW Kuwaiti; KG Kyrgyz; LA Laotian; LV Latvian; LB Lebanese;
    LR Liberian; LY Libyan; LT Lithuanian; MK Macedonian; MG Malagasy; MW Malawian; MY Malaysian; MV Maldivian;
    ML Malian; MT Maltese; MR Mauritanian; MU Mauritian; MX Mexican; MD Moldovan; MN Mongolian; ME Montenegrin;
    MA Moroccan; MZ Mozambican; MM Burmese; NA Namibian; NP Nepali/Nepalese; NL Dutch; NI Nicaraguan; NE Nigerien;
    NG Nigerian; KP North Korean; NO Norwegian; OM Omani; PK Pakistani; PS Palestinian; PA Panamanian; PY Paraguayan;
    PE Peruvian; PH Philippine/Filipino; PL Polish; PT Portuguese; PR Puerto Rican; QA Qatari; RO Romanian; RU Russian;
    RW Rwandan; WS Samoan; SA Saudi Arabian; SN Senegalese; RS Serbian; SL Sierra Leonean; SG Singaporean;
    SK Slovak/Slovakian; SI Slovenian; SO Somali; ZA South African; KR South Korean/Korean; SS South Sudanese;
    ES Spanish; LK Sri Lankan; SD Sudanese; SR Surinamese; SE Swedish; CH Swiss; SY Syrian; TW Taiwanese; TJ Tajik;
    TZ Tanzanian; TH Thai; TG Togolese; TO Tongan; TN Tunisian; TR Turkish; TM Turkmen; UG Ugandan; UA Ukrainian;
    AE Emirati; GB British; US American; UY Uruguayan; UZ Uzbek; VE Venezuelan; VN Vietnamese; YE Yemeni; ZM Zambian;
    ZW Zimbabwean; GB-SCT Scottish; GB-WLS Welsh; GB-ENG English
""")

# Beside these, the provinces of the three countries are known by their ISO codes.
ABBREVIATIONS = _table("""
    US-AL Ala; US-AZ Ariz; US-AR Ark; US-CA Calif; US-CO Colo; US-CT Conn; US-DE Del; US-FL Fla; US-IL Ill; US-IN Ind;
    US-KS Kan/Kans; US-MA Mass; US-MI Mich; US-MN Minn; US-MS Miss; US-MT Mont; US-NE Neb/Nebr; US-NV Nev; US-OK Okla;
    US-OR Ore; US-PA Penn; US-TN Tenn; US-TX Tex; US-WA Wash; US-WV WVa; US-WI Wis/Wisc; US-WY Wyo; CA-AB Alta;
    CA-MB Man; CA-NL Nfld; CA-ON Ont; CA-PE PEI; CA-QC Que; CA-SK Sask; CA-NT NWT; AU-NSW NSW
""")

TOWNS = {5128581: ["New York", "NYC"], 4140963: ["Washington DC"], 5368361: ["LA"]}
