/* The classic games keep this table in their executables. */
#include "classic_slots.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define PLANESCAPE_PREFIX_LENGTH 5

#define BG1 (1U << GAME_BG1)
#define BG2 (1U << GAME_BG2)
#define IWD (1U << GAME_IWD)
#define HOW (1U << GAME_HEART_OF_WINTER)
#define IWD2 (1U << GAME_IWD2)
#define PST (1U << GAME_PST)
#define EARLY (BG1 | IWD)
#define LATE (BG2 | HOW | IWD2)
#define ICE (IWD | HOW | IWD2)
#define ALL (EARLY | LATE)

/* clang-format off */
const ClassicSlot classic_slots[] = {
    {0x0000, ALL, "SPRING"}, {0x0001, LATE, "SPFLAMES"}, {0x0002, BG2, "SPRDRASI"},
    {0x0003, BG2, "SPFLAMES palette=SPFLAMEB"}, {0x0004, BG2, "SPRDRASI palette=SPGDRASI"},
    {0x0100, ALL, "SPCHUNKS shadow=SPSHADOW"}, {0x0200, ALL, "SPBLOOD"}, {0x0210, ALL, "SPBLOOD"},
    {0x0220, ALL, "SPBLOOD"}, {0x0230, ALL, "SPBLOOD"}, {0x0240, ALL, "SPBLOOD"},
    {0x0300, ALL, "SPSMPUFF"}, {0x0400, ALL, "SKLH shadow=SPSHADOW"},
    {0x0410, ALL, "GLPHWRDH shadow=SPSHADOW"}, {0x0500, ALL, "STNKCLDD"}, {0x0510, ALL, "STNKCLDD"},
    {0x0520, BG2, "SPHORPUF"}, {0x0600, ALL, "STNKCLDD"}, {0x0610, BG2, "SPICESTM"},
    {0x0700, ALL, "GREASEH"}, {0x0710, ALL, "GREASED"}, {0x0800, ALL, "WEBENTH"},
    {0x0810, ALL, "WEBENTD"}, {0x0900, ALL, "STNKCLDD"}, {0x0910, BG2, "SPMETSWM"},
    {0x0A00, BG2, "SPHORPUF"}, {0x0A01, BG2, "SPWRDFLD"}, {0x0A02, BG2, "SPENTAAI"},
    {0x0A03, BG2, "SPHLYSM2"}, {0x0A04, BG2, "SPUNHBL2"}, {0x0A10, BG2, "SPHORPUF"},
    {0x0A11, BG2, "SPWRDFLD"}, {0x0A12, BG2, "SPENTAAI"}, {0x0A13, BG2, "SPHLYSM2"},
    {0x0A14, BG2, "SPUNHBL2"}, {0x0A23, BG2, "SPHLYSM2"}, {0x0A24, BG2, "SPUNHBL2"},
    {0x0B00, BG2, "SPCSPRA2"}, {0x0B01, BG2, "SPCCOLDL"}, {0x0B02, BG2, "SPPRISM2"},
    {0x0B03, BG2, "SPCSPRA3"}, {0x0B04, BG2, "SPPRISM3"}, {0x0C00, BG2, "SPSTRMVA"},
    {0x0C00, BG2, "SPSTRMVB"}, {0x0C10, BG2, "SPSTRMVA"}, {0x0C10, BG2, "SPSTRMVB"},

    {0x1000, ALL, "MWYV"}, {0x1001, IWD2, "MWY2"}, {0x1001, IWD | HOW, "MWYV"},
    {0x1100, BG1 | BG2, "MTAN"}, {0x1200, BG2 | IWD2, "MDR1"}, {0x1201, BG2 | IWD2, "MDR2"},
    {0x1202, BG2 | IWD2, "MDR3"}, {0x1203, BG2 | IWD2, "MDR1 palette=MDR1_GR"},
    {0x1204, BG2 | IWD2, "MDR1 palette=MDR1_AQ"}, {0x1205, BG2 | IWD2, "MDR1 palette=MDR1_BL"},
    {0x1206, BG2 | IWD2, "MDR1 palette=MDR1_BR"}, {0x1207, BG2 | IWD2, "MDR1 palette=MDR1_MC"},
    {0x1208, BG2 | IWD2, "MDR1 palette=MDR1_PU"}, {0x1300, BG2, "MDEM"},

    {0x2000, ALL, "MSIR"}, {0x2100, ALL, "UVOL"}, {0x2200, ALL, "MOGM"}, {0x2300, ALL, "MDKN"},

    {0x3000, ALL, "MAKH"},

    {0x4000, ALL, "SNOMC"}, {0x4002, ALL, "SNOMM"}, {0x4010, ALL, "SNOWC"}, {0x4012, ALL, "SNOWM"},
    {0x4100, ALL, "SSIMC"}, {0x4101, ALL, "SSIMS"}, {0x4102, ALL, "SSIMM"}, {0x4110, ALL, "SSIWC"},
    {0x4112, ALL, "SSIWM"}, {0x4200, ALL, "SHMCM"}, {0x4300, ALL, "MSPLG1"}, {0x4400, ALL, "LHMC"},
    {0x4410, ALL, "LHFC"}, {0x4500, ALL, "LFAM"}, {0x4600, ALL, "LDMF"}, {0x4700, ALL, "LEMF"},
    {0x4710, ALL, "LEFF"}, {0x4800, ALL, "LIMC"},

    {0x5000, LATE, "CHMB class=C"}, {0x5000, EARLY, "CHMC"}, {0x5001, LATE, "CEMB class=C"},
    {0x5001, EARLY, "CEMC"}, {0x5002, LATE, "CDMB class=C"}, {0x5002, EARLY, "CDMC"},
    {0x5003, LATE, "CIMB class=C shields=WQH"}, {0x5003, EARLY, "CIMC"},
    {0x5010, LATE, "CHFB class=C"}, {0x5010, EARLY, "CHFC"}, {0x5011, LATE, "CEFB class=C"},
    {0x5011, EARLY, "CEFC"}, {0x5012, LATE, "CDMB class=C"}, {0x5012, EARLY, "CDMC"},
    {0x5013, LATE, "CIFB class=C"}, {0x5013, EARLY, "CIFC"}, {0x5100, LATE, "CHMB class=F"},
    {0x5100, EARLY, "CHMF"}, {0x5101, LATE, "CEMB class=F"}, {0x5101, EARLY, "CEMF"},
    {0x5102, LATE, "CDMB class=F"}, {0x5102, EARLY, "CDMF"},
    {0x5103, LATE, "CIMB class=F shields=WQH"}, {0x5103, EARLY, "CIMF"},
    {0x5110, LATE, "CHFB class=F"}, {0x5110, EARLY, "CHFF"}, {0x5111, LATE, "CEFB class=F"},
    {0x5111, EARLY, "CEFF"}, {0x5112, LATE, "CDMB class=F"}, {0x5112, EARLY, "CDMF"},
    {0x5113, LATE, "CIFB class=F"}, {0x5113, EARLY, "CIFF"}, {0x5200, LATE, "CHMW"},
    {0x5200, EARLY, "CHMW"}, {0x5201, LATE, "CEMW"}, {0x5201, EARLY, "CEMW"},
    {0x5202, LATE, "CDMW"}, {0x5202, EARLY, "CDMW"}, {0x5203, EARLY, "CDMW"},
    {0x5210, LATE, "CHFW"}, {0x5210, EARLY, "CHFW"}, {0x5211, LATE, "CEFW"},
    {0x5211, EARLY, "CEFW"}, {0x5212, LATE, "CDMW"}, {0x5212, EARLY, "CDMW"},
    {0x5213, EARLY, "CDMW"}, {0x5300, BG2, "CHMB class=T"}, {0x5300, HOW | IWD2, "CHMT"},
    {0x5300, EARLY, "CHMT"}, {0x5301, BG2, "CEMB class=T"}, {0x5301, HOW | IWD2, "CEMT"},
    {0x5301, EARLY, "CEMT"}, {0x5302, BG2, "CDMB class=T"}, {0x5302, HOW | IWD2, "CDMT"},
    {0x5302, EARLY, "CDMT"}, {0x5303, BG2, "CIMB class=T shields=WQH"}, {0x5303, EARLY, "CIMT"},
    {0x5303, HOW | IWD2, "CIMT shields=WQH"}, {0x5310, BG2, "CHFB class=T"},
    {0x5310, HOW | IWD2, "CHFT"}, {0x5310, EARLY, "CHFT"}, {0x5311, BG2, "CEFB class=T"},
    {0x5311, HOW | IWD2, "CEFT"}, {0x5311, EARLY, "CEFT"}, {0x5312, BG2, "CDFB class=T"},
    {0x5312, HOW | IWD2, "CDMT"}, {0x5312, EARLY, "CDMT"}, {0x5313, BG2, "CIFB class=T"},
    {0x5313, HOW | IWD2, "CIFT"}, {0x5313, EARLY, "CIFT"},

    {0x6000, LATE, "CHMB class=C"}, {0x6000, EARLY, "CHMC"}, {0x6001, LATE, "CEMB class=C"},
    {0x6001, EARLY, "CEMC"}, {0x6002, LATE, "CDMB class=C"}, {0x6002, EARLY, "CDMC"},
    {0x6003, LATE, "CIMB class=C shields=WQH"}, {0x6003, EARLY, "CIMC"},
    {0x6004, LATE, "CDMB class=C shields=WQH"}, {0x6004, BG1, "CDMC"},
    {0x6005, BG2, "CHMB class=C"}, {0x6005, IWD2, "CHMB class=C shields=WQH"},
    {0x6005, BG1, "CHMC"}, {0x6010, LATE, "CHFB class=C"}, {0x6010, EARLY, "CHFC"},
    {0x6011, LATE, "CEFB class=C"}, {0x6011, EARLY, "CEFC"}, {0x6012, BG2, "CDMB class=C"},
    {0x6012, BG1, "CDMC"}, {0x6012, HOW | IWD2, "CIFB"}, {0x6012, IWD, "CIFC"},
    {0x6013, LATE, "CIFB class=C"}, {0x6013, EARLY, "CIFC"},
    {0x6014, LATE, "CIFB class=C shields=WQH"}, {0x6014, BG1, "CIFC"},
    {0x6015, BG2, "CHFB class=C"}, {0x6015, IWD2, "CHFB class=C height=WQL shields=WQH"},
    {0x6015, BG1, "CHFC"}, {0x6100, LATE, "CHMB class=F"}, {0x6100, EARLY, "CHMF"},
    {0x6101, LATE, "CEMB class=F"}, {0x6101, EARLY, "CEMF"}, {0x6102, LATE, "CDMB class=F"},
    {0x6102, EARLY, "CDMF"}, {0x6103, LATE, "CIMB class=F shields=WQH"}, {0x6103, EARLY, "CIMF"},
    {0x6104, LATE, "CDMB class=F shields=WQH"}, {0x6104, BG1, "CDMF"},
    {0x6105, BG2 | IWD2, "CHMB class=F"}, {0x6105, BG1, "CHMF"}, {0x6110, LATE, "CHFB class=F"},
    {0x6110, EARLY, "CHFF"}, {0x6111, LATE, "CEFB class=F"}, {0x6111, EARLY, "CEFF"},
    {0x6112, BG2, "CDMB class=F"}, {0x6112, BG1, "CDMF"}, {0x6112, HOW | IWD2, "CIFB class=F"},
    {0x6112, IWD, "CIFF"}, {0x6113, LATE, "CIFB class=F"}, {0x6113, EARLY, "CIFF"},
    {0x6114, LATE, "CIFB class=F shields=WQH"}, {0x6114, BG1, "CIFF"},
    {0x6115, BG2 | IWD2, "CHFB class=F"}, {0x6115, BG1, "CHFF"}, {0x6200, LATE, "CHMW"},
    {0x6200, EARLY, "CHMW"}, {0x6201, LATE, "CEMW"}, {0x6201, EARLY, "CEMW"},
    {0x6202, LATE, "CDMW"}, {0x6202, EARLY, "CDMW"}, {0x6203, EARLY, "CDMW"}, {0x6204, BG1, "CDMW"},
    {0x6204, LATE, "CDMW shields=WQH"}, {0x6205, BG2 | IWD2, "CHMW"}, {0x6205, BG1, "CHMW"},
    {0x6210, LATE, "CHFW"}, {0x6210, EARLY, "CHFW"}, {0x6211, LATE, "CEFW"},
    {0x6211, EARLY, "CEFW"}, {0x6212, LATE, "CDMW"}, {0x6212, EARLY, "CDMW"},
    {0x6213, EARLY, "CDMW"}, {0x6214, BG1, "CDMW"}, {0x6214, LATE, "CDMW shields=WQH"},
    {0x6215, BG2 | IWD2, "CHFW"}, {0x6215, BG1, "CHFW"}, {0x6300, BG2, "CHMB class=T"},
    {0x6300, HOW, "CHMT"}, {0x6300, EARLY, "CHMT"}, {0x6300, IWD2, "CHMT class=F"},
    {0x6301, BG2, "CEMB class=T"}, {0x6301, HOW, "CEMT"}, {0x6301, EARLY, "CEMT"},
    {0x6301, IWD2, "CEMT class=F"}, {0x6302, BG2, "CDMB class=T"}, {0x6302, HOW, "CDMT"},
    {0x6302, EARLY, "CDMT"}, {0x6302, IWD2, "CDMT class=F"},
    {0x6303, BG2, "CIMB class=T shields=WQH"}, {0x6303, EARLY, "CIMT"},
    {0x6303, IWD2, "CIMT class=F shields=WQH"}, {0x6303, HOW, "CIMT shields=WQH"},
    {0x6304, BG2, "CDMB class=T shields=WQH"}, {0x6304, BG1, "CDMT"},
    {0x6304, IWD2, "CDMT class=F shields=WQH"}, {0x6304, HOW, "CDMT shields=WQH"},
    {0x6305, BG2, "CHMB class=T"}, {0x6305, BG1, "CHMT"}, {0x6305, IWD2, "CHMT class=F"},
    {0x6310, BG2, "CHFB class=T"}, {0x6310, HOW, "CHFT"}, {0x6310, EARLY, "CHFT"},
    {0x6310, IWD2, "CHFT class=F"}, {0x6311, BG2, "CEFB class=T"}, {0x6311, HOW, "CEFT"},
    {0x6311, EARLY, "CEFT"}, {0x6311, IWD2, "CEFT class=F"}, {0x6312, BG2, "CDMB class=T"},
    {0x6312, BG1, "CDMT"}, {0x6312, IWD, "CIFT"}, {0x6312, HOW | IWD2, "CIFT class=F"},
    {0x6313, BG2, "CIFB class=T"}, {0x6313, HOW, "CIFT"}, {0x6313, EARLY, "CIFT"},
    {0x6313, IWD2, "CIFT class=F"}, {0x6314, BG2, "CIFB class=T shields=WQH"},
    {0x6314, BG1, "CIFT"}, {0x6314, IWD2, "CIFT class=F shields=WQH"},
    {0x6314, HOW, "CIFT shields=WQH"}, {0x6315, BG2, "CHFB class=T"}, {0x6315, BG1, "CHFT"},
    {0x6315, IWD2, "CHFT class=F"}, {0x6400, ALL, "UDRZ"}, {0x6401, ICE, "CTES"},
    {0x6401, BG1 | BG2, "UELM"}, {0x6402, ALL, "CMNK"}, {0x6403, ALL, "MSKL"},
    {0x6404, ALL, "USAR height=WPL shadow=SSHD"}, {0x6405, ALL, "MDGU"},
    {0x6406, BG1 | BG2, "MDGU"}, {0x6406, IWD2, "MDGU height=WPL"}, {0x6500, BG2 | IWD2, "CHMM"},
    {0x6510, BG2 | IWD2, "CHFM"},

    {0x7000, ALL, "MOGH"}, {0x7001, ALL, "MOGN"}, {0x7100, ALL, "MBAS"},
    {0x7101, ALL, "MBAS palette=MBAS_GR"}, {0x7200, ALL, "MBER palette=MBER_BL"},
    {0x7201, ALL, "MBER"}, {0x7202, ALL, "MBER palette=MBER_CA"},
    {0x7203, ALL, "MBER palette=MBER_PO"}, {0x7300, ICE | BG2, "MEAE"},
    {0x7301, BG2 | IWD2, "MEAS"}, {0x7302, ICE | BG2, "MEAE palette=MEAE_SH"},
    {0x7310, BG2 | IWD2, "MFIE"}, {0x7311, BG2 | IWD2, "MFIS"},
    {0x7312, BG2, "MFIE palette=MFIEG1B"}, {0x7313, BG2, "MFIS palette=MFIEG1B"},
    {0x7314, BG2, "MFIE palette=MFIEG31"}, {0x7320, BG2 | IWD2, "MAIR"},
    {0x7321, BG2 | IWD2, "MAIS"}, {0x7400, ALL, "MDOG palette=MDOG_WI"},
    {0x7401, ALL, "MDOG palette=MDOG_WA"}, {0x7402, ICE | BG2, "MDOG palette=MDOG_MO"},
    {0x7500, ALL, "MDOP"}, {0x7501, ALL, "MDOP palette=MDOP_GR"}, {0x7600, ALL, "METT"},
    {0x7700, BG1 | BG2 | IWD2, "MGHL"}, {0x7701, ALL, "MGHL palette=MGHL_RE"},
    {0x7702, ALL, "MGHL palette=MGHL_GA"}, {0x7703, BG2, "MSHD"}, {0x7800, ALL, "MGIB"},
    {0x7900, ALL, "MSLI palette=MSLI_GR"}, {0x7901, ALL, "MSLI palette=MSLI_OL"},
    {0x7902, ALL, "MSLI palette=MSLI_MU"}, {0x7903, ALL, "MSLI palette=MSLI_OC"},
    {0x7904, ALL, "MSLI"}, {0x7A00, ALL, "MSPI palette=MSPI_GI"},
    {0x7A01, ALL, "MSPI palette=MSPI_HU"}, {0x7A02, ALL, "MSPI palette=MSPI_PH"},
    {0x7A03, ALL, "MSPI palette=MSPI_SW"}, {0x7A04, ALL, "MSPI palette=MSPI_WR"},
    {0x7B00, ALL, "MWLF"}, {0x7B01, ALL, "MWLF palette=MWLF_WO"},
    {0x7B02, ALL, "MWLF palette=MWLF_DI"}, {0x7B03, ALL, "MWLF palette=MWLF_WI"},
    {0x7B04, ALL, "MWLF palette=MWLF_VA"}, {0x7B05, ALL, "MWLF palette=MWLF_DR"},
    {0x7B06, BG2, "MWLS"}, {0x7C00, ALL, "MXVT"}, {0x7C01, ALL, "MTAS"}, {0x7D00, ALL, "MZOM"},
    {0x7E00, ALL, "MWER"}, {0x7E01, ALL, "MGWE"}, {0x7F00, ICE | BG2, "MTRO"},
    {0x7F01, ICE | BG2, "MMIN"}, {0x7F02, ICE | BG2, "MBEH"}, {0x7F03, ICE | BG2, "MIMP"},
    {0x7F04, BG2 | IWD2, "MIGO"}, {0x7F05, BG2 | IWD2, "MDJI"}, {0x7F06, ICE | BG2, "MDJL"},
    {0x7F07, BG2 | IWD2, "MGLC"}, {0x7F08, BG2 | IWD2, "MOTY"}, {0x7F09, BG2, "MSAH"},
    {0x7F0A, BG2 | IWD2, "MGCP"}, {0x7F0B, BG2 | IWD2, "MGCL"}, {0x7F0C, BG2, "MKUO"},
    {0x7F0D, BG2, "MLIC"}, {0x7F0E, BG2, "MDLI"}, {0x7F0F, BG2, "MTRS"},
    {0x7F10, ICE | BG2, "MRAK"}, {0x7F11, BG2, "MUMB"}, {0x7F12, BG2, "MVAM"},
    {0x7F13, BG2 | IWD2, "MSNK"}, {0x7F14, BG2, "MGIT"}, {0x7F15, BG2, "MBES"},
    {0x7F16, BG2, "AMOO"}, {0x7F17, BG2, "ARAB"}, {0x7F18, BG2 | IWD2, "ADER"},
    {0x7F19, BG2, "MDSW"}, {0x7F20, BG2, "AGRO"}, {0x7F21, BG2, "APHE"}, {0x7F22, BG2, "MVAF"},
    {0x7F23, BG2, "MSAT"}, {0x7F24, BG2 | IWD2, "NPIR"}, {0x7F27, BG2 | IWD2, "MDRO"},
    {0x7F28, BG2, "MKUL"}, {0x7F29, BG2 | IWD2, "MFDR"}, {0x7F2A, BG2 | IWD2, "NSAI"},
    {0x7F2B, BG2, "MMAX"}, {0x7F2C, BG2, "NSOL"}, {0x7F2D, BG2, "MWFM"},
    {0x7F2E, BG2 | IWD2, "MRAV"}, {0x7F2F, BG2 | IWD2, "MSPS"}, {0x7F30, BG2, "NBOH"},
    {0x7F31, BG2, "NELL"}, {0x7F32, BG2 | IWD2, "MSLY"}, {0x7F33, BG2, "MKUR"},
    {0x7F34, BG2, "MDOC"}, {0x7F35, BG2, "MMIS"}, {0x7F36, BG2, "NSHD"}, {0x7F37, BG2, "NIRE"},
    {0x7F38, BG2 | IWD2, "MEYE"}, {0x7F39, BG2, "MMST"}, {0x7F3A, BG2, "NIRO"},
    {0x7F3B, BG2, "MSOL overlay=MSOG"}, {0x7F3C, BG2, "MASL overlay=MASG"},
    {0x7F3D, BG2, "MMEL"}, {0x7F3E, BG2, "MFIG"},
    {0x7F3F, BG2, "MFIG palette=MFIGG1B"},

    {0x8000, ALL, "MGNL"}, {0x8100, ALL, "MHOB"}, {0x8200, ALL, "MKOB"},

    {0x9000, ALL, "MOGR"},

    {0xA000, ALL, "MWYV"}, {0xA100, ALL, "MCAR"},

    {0xB000, ALL, "ACOW"}, {0xB100, ALL, "AHRS"}, {0xB200, ALL, "NBEGL"}, {0xB210, ALL, "NPROL"},
    {0xB300, ALL, "NBOYL"}, {0xB310, ALL, "NGRLL"}, {0xB400, ALL, "NFAML"}, {0xB410, ALL, "NFAWL"},
    {0xB500, ALL, "NSIML"}, {0xB510, ALL, "NSIWL"}, {0xB600, ALL, "NNOML"}, {0xB610, ALL, "NNOWL"},
    {0xB700, ALL, "NSLVL"},

    {0xC000, ALL, "ABAT"}, {0xC100, ALL, "ACAT"}, {0xC200, ALL, "ACHK"}, {0xC300, ALL, "ARAT"},
    {0xC400, ALL, "ASQU"}, {0xC500, ALL, "ABAT"}, {0xC600, ALL, "NBEGH"}, {0xC610, ALL, "NPROH"},
    {0xC700, ALL, "NBOYH"}, {0xC710, ALL, "NGRLH"}, {0xC800, ALL, "NFAMH"}, {0xC810, ALL, "NFAWH"},
    {0xC900, ALL, "NSIMH"}, {0xC910, ALL, "NSIWH"}, {0xCA00, ALL, "NNOMH"}, {0xCA10, ALL, "NNOWH"},
    {0xCB00, ALL, "NSLVH"},

    {0xD000, ALL, "AEAGG1"}, {0xD100, ALL, "AGULG1"}, {0xD200, ALL, "AVULG1"},
    {0xD300, ALL, "ABIRG1"}, {0xD400, ALL, "ABIRG1"},

    {0xE000, ICE, "MBET"}, {0xE000, BG2, "MCYC"}, {0xE010, ICE, "MBBM"}, {0xE010, BG2, "METN"},
    {0xE020, ICE, "MBBR"}, {0xE020, BG2, "MTAN"}, {0xE030, ICE, "MBFI"}, {0xE040, ICE, "MBRH"},
    {0xE040, BG2, "MHIS"}, {0xE050, BG2, "MLER"}, {0xE050, HOW | IWD2, "MREM"},
    {0xE060, IWD2, "MHOH"}, {0xE060, BG2, "MLIC"}, {0xE070, BG2, "MMIN"}, {0xE080, BG2, "MMUM"},
    {0xE090, BG2, "MTAN"}, {0xE0A0, BG2, "MTIC"}, {0xE0B0, BG2, "MTRO"}, {0xE0C0, BG2, "MTSN"},
    {0xE0D0, BG2, "MUMB"}, {0xE0E0, BG2, "MCOR"}, {0xE0F0, BG2, "MGIC"}, {0xE0F1, BG2, "MGLA"},
    {0xE0F2, BG2, "MWAV"}, {0xE100, ICE, "MCYC"}, {0xE110, ICE, "METN"}, {0xE130, ICE, "MGFR"},
    {0xE140, ICE, "MGVE"}, {0xE150, IWD2, "MGFO"}, {0xE200, BG2, "MBET"}, {0xE210, BG2, "MBFI"},
    {0xE210, ICE, "MELE"}, {0xE220, BG2, "MBBM"}, {0xE220, ICE, "MELF"}, {0xE230, BG2, "MBRH"},
    {0xE230, ICE, "MELW"}, {0xE240, HOW | IWD2, "MHAR"}, {0xE250, HOW | IWD2, "MWWE"},
    {0xE260, IWD2, "MFEY"}, {0xE270, IWD2, "MDTR"}, {0xE280, IWD2, "MFE2"}, {0xE290, IWD2, "MEW2"},
    {0xE300, ICE, "MGH2"}, {0xE300, BG2, "MGHO"}, {0xE310, BG2, "MGH2"}, {0xE310, ICE, "MGH3"},
    {0xE320, BG2, "MGH3"}, {0xE320, ICE, "MWIG"}, {0xE330, ICE, "MZO2"},
    {0xE340, IWD | HOW, "MWI2"}, {0xE340, IWD2, "MZO3"}, {0xE350, IWD2, "MWI2"},
    {0xE350, IWD | HOW, "MZO3"}, {0xE360, ICE, "MWI3"}, {0xE380, ICE, "MMUM"},
    {0xE390, ICE, "MHIS"}, {0xE3A0, HOW | IWD2, "MDRD"}, {0xE3B0, HOW | IWD2, "MWAV"},
    {0xE400, ICE | BG2, "MGO1"}, {0xE410, ICE | BG2, "MGO2"}, {0xE420, ICE | BG2, "MGO3"},
    {0xE430, ICE | BG2, "MGO4"}, {0xE440, ICE, "MSVI"}, {0xE450, ICE, "MSV2"},
    {0xE460, IWD2, "MGWO"}, {0xE470, IWD2, "MGOC"}, {0xE480, IWD2, "MGW2"}, {0xE490, IWD2, "MGO5"},
    {0xE500, BG2, "MLIZ"}, {0xE510, ICE, "MGIR"}, {0xE510, BG2, "MLI2"},
    {0xE520, HOW | IWD2, "MGIC"}, {0xE520, BG2, "MLI3"}, {0xE600, BG2, "MMYC"},
    {0xE610, BG2, "MMY2"}, {0xE620, ICE, "MSKB"}, {0xE700, ICE, "MMIN"}, {0xE700, BG2, "MNO1"},
    {0xE710, BG2, "MNO2"}, {0xE710, ICE, "MTRO"}, {0xE720, BG2, "MNO3"}, {0xE720, ICE, "MTIC"},
    {0xE730, ICE, "MTSN"}, {0xE750, ICE, "MUMB"}, {0xE760, ICE, "MYET"},
    {0xE770, HOW | IWD2, "MBA4"}, {0xE780, HOW | IWD2, "MBA5"}, {0xE790, HOW | IWD2, "MBA6"},
    {0xE7A0, HOW | IWD2, "MBAI"}, {0xE7B0, IWD2, "MBOA"}, {0xE7C0, IWD2, "MABW"},
    {0xE7D0, IWD2, "MMAL"}, {0xE7E0, HOW | IWD2, "MSCR"}, {0xE7F0, HOW | IWD2, "MUM2"},
    {0xE800, BG2, "MOR1"}, {0xE800, IWD2, "MOR6"}, {0xE810, ICE, "MOR1"}, {0xE810, BG2, "MOR2"},
    {0xE820, ICE, "MOR2"}, {0xE820, BG2, "MOR3"}, {0xE830, ICE, "MOR3"}, {0xE830, BG2, "MOR4"},
    {0xE840, ICE, "MOR4"}, {0xE840, BG2, "MOR5"}, {0xE850, ICE, "MOR5"}, {0xE860, ICE, "MNO1"},
    {0xE870, ICE, "MNO2"}, {0xE880, ICE, "MNO3"}, {0xE890, ICE, "MLI3"}, {0xE8A0, ICE, "MYU3"},
    {0xE8B0, IWD2, "MYUH"}, {0xE8C0, IWD2, "MBUG"}, {0xE8D0, IWD2, "MNOS"}, {0xE8E0, IWD2, "MBU2"},
    {0xE8F0, IWD2, "MOR7"}, {0xE900, BG2, "MSAL"}, {0xE900, ICE, "MSH1"}, {0xE910, BG2, "MSA2"},
    {0xE910, ICE, "MSH2"}, {0xE920, ICE, "MGHO"}, {0xEA00, BG2, "MSHR"}, {0xEA10, BG2, "MSH1"},
    {0xEA20, ICE, "MCRD"}, {0xEA20, BG2, "MSH2"}, {0xEB00, ICE, "MANI"}, {0xEB00, BG2, "MSKT"},
    {0xEB10, ICE, "MAN2"}, {0xEB10, BG2, "MSKA"}, {0xEB20, ICE, "MAN3"}, {0xEB20, BG2, "MSKB"},
    {0xEB30, ICE, "MBE1"}, {0xEB40, ICE, "MBE2"}, {0xEB51, HOW | IWD2, "MSEE"},
    {0xEB52, HOW, "MFIR"}, {0xEB60, ICE, "MLIC"}, {0xEB70, ICE, "MLER"}, {0xEB80, HOW, "MMAN"},
    {0xEB90, ICE, "MMYC"}, {0xEBA0, ICE, "MMY2"}, {0xEBB0, ICE, "MSHR"}, {0xEBC0, ICE, "MTAN"},
    {0xEBD0, ICE, "MSAL"}, {0xEBE0, ICE, "MSA2"}, {0xEBF1, ICE, "MARU"},
    {0xEC00, HOW | IWD2, "MWDR"}, {0xEC00, BG2, "MWIG"}, {0xEC10, HOW | IWD2, "MCHY"},
    {0xEC10, BG2, "MWI2"}, {0xEC20, IWD2, "MSHE"}, {0xEC20, BG2, "MWI3"}, {0xEC30, IWD2, "MCHI"},
    {0xEC40, IWD2, "MDH1"}, {0xEC50, IWD2, "MDH2"}, {0xED00, HOW | IWD2, "MCOR"},
    {0xED00, BG2, "MYU1"}, {0xED10, HOW | IWD2, "MGLA"}, {0xED10, BG2, "MYU2"},
    {0xED20, IWD2, "MLEM"}, {0xED20, BG2, "MYU3"}, {0xEE00, IWD2, "MWEB"}, {0xEE00, BG2, "MZO2"},
    {0xEE10, IWD2, "MWRA"}, {0xEE10, BG2, "MZO3"}, {0xEF00, IWD2, "MISA"}, {0xEF10, IWD2, "MMAD"},
    {0xEF10, BG2, "MWWE"}, {0xEF20, IWD2, "MWOR"}, {0xEF50, IWD2, "MKG1"}, {0xEF60, IWD2, "MKG2"},
    {0xEF70, IWD2, "MKG3"}, {0xEF90, IWD2, "MWIL"}, {0xEFA0, IWD2, "MGEN"}, {0xEFB0, IWD2, "MGEN"},
    {0xEFC0, IWD2, "MGEN"}, {0xEFD0, IWD2, "MGEN"}, {0xEFE0, IWD2, "MGEN"}, {0xEFF0, IWD2, "MGEN"},

    {0xF000, ICE, "MSKA"}, {0xF010, ICE, "MSKT"}, {0xF020, HOW | IWD2, "MWI4"},
    {0xF100, ICE, "MYU1"}, {0xF110, ICE, "MYU2"}, {0xF200, ICE, "MLIZ"}, {0xF210, ICE, "MLI2"},
    {0xF300, ICE, "MGFI"}, {0xF400, HOW | IWD2, "MSAH"}, {0xF410, HOW | IWD2, "MSAT"},
    {0xF500, IWD2, "MDRM"}, {0xF510, IWD2, "MDRF"}, {0xF770, HOW | IWD2, "MBA1"},
    {0xF780, HOW | IWD2, "MBA2"}, {0xF790, HOW | IWD2, "MBA3"},

    {0x0000, PST, "CABSB"}, {0x0001, PST, "CADVB"}, {0x0002, PST, "DANNB clown=1"},
    {0x0003, PST, "CBAUB"}, {0x0004, PST, "CCAMB"}, {0x0005, PST, "CCOLB"},
    {0x0006, PST, "DCTHB clown=4"}, {0x0007, PST, "CCORB"}, {0x0008, PST, "CCRNB"},
    {0x0009, PST, "CCGDB"}, {0x000A, PST, "DCTFB clown=4"}, {0x000B, PST, "DCTMB clown=4"},
    {0x000C, PST, "CDABB"}, {0x000D, PST, "DDKKB clown=1"}, {0x000E, PST, "CDEIB"},
    {0x000F, PST, "CDHLB"}, {0x0010, PST, "DHKMB clown=1"}, {0x0011, PST, "CLKMB"},
    {0x0012, PST, "CWIZB"}, {0x0013, PST, "DDTFB clown=2"}, {0x0014, PST, "DDTMB clown=2"},
    {0x0015, PST, "CEBBB"}, {0x0016, PST, "CFFGB"}, {0x0017, PST, "CFHJB"}, {0x0018, PST, "CGARB"},
    {0x0019, PST, "DGHFB clown=4"}, {0x001A, PST, "DGHMB clown=4"}, {0x001B, PST, "CGSTB"},
    {0x001C, PST, "CACAB"}, {0x001D, PST, "DGYTB clown=4"}, {0x001E, PST, "CGLAB"},
    {0x001F, PST, "DGODB clown=4"}, {0x0020, PST, "CGDGB"}, {0x0021, PST, "CGRIB"},
    {0x0022, PST, "CGRKB"}, {0x0023, PST, "CHRSB"}, {0x0024, PST, "CIGYB"}, {0x0025, PST, "CJBRB"},
    {0x0026, PST, "CJFTB"}, {0x0027, PST, "CLOPB"}, {0x0028, PST, "CLEMB"}, {0x0029, PST, "CLTHB"},
    {0x002A, PST, "DMHTB clown=4"}, {0x002B, PST, "CMKLB"}, {0x002C, PST, "DMIDB"},
    {0x002D, PST, "CMDRB"}, {0x002E, PST, "CMRTB"}, {0x002F, PST, "DNOAB"}, {0x0030, PST, "DNOCB"},
    {0x0031, PST, "DNODB"}, {0x0032, PST, "DNOFB"}, {0x0033, PST, "DNOHB"}, {0x0034, PST, "CNDMB"},
    {0x0035, PST, "CNPRB"}, {0x0036, PST, "CPHDB"}, {0x0037, PST, "DPROB clown=4"},
    {0x0038, PST, "CPUZB"}, {0x0039, PST, "CSM1B"}, {0x003A, PST, "CARMB"},
    {0x003B, PST, "DSPTB clown=3"}, {0x003C, PST, "DSKWB clown=3"}, {0x003D, PST, "DHLFB clown=4"},
    {0x003E, PST, "DHLMB clown=4"}, {0x003F, PST, "DHUFB clown=4"}, {0x0040, PST, "DHUMB clown=4"},
    {0x0041, PST, "CTRZB"}, {0x0042, PST, "CTGTB"}, {0x0043, PST, "CTREB"}, {0x0044, PST, "CTRSB"},
    {0x0045, PST, "CTRCB"}, {0x0046, PST, "CVGYB"}, {0x0047, PST, "DVHAB clown=1"},
    {0x0048, PST, "DWREB clown=1"}, {0x0049, PST, "CWRMB"}, {0x004A, PST, "CWURB"},
    {0x004B, PST, "DZMFB clown=4"}, {0x004C, PST, "DZMMB clown=4"}, {0x004D, PST, "CFELB"},
    {0x004E, PST, "CSM2B"}, {0x004F, PST, "CSM3B"}, {0x0050, PST, "DTHKB clown=4"},
    {0x0051, PST, "DNOSB"}, {0x0052, PST, "DNOZB"}, {0x0053, PST, "DTFFB clown=4"},
    {0x0054, PST, "DTLRB clown=4"}, {0x0055, PST, "DTFMB clown=4"}, {0x0056, PST, "DBAUB clown=4"},
    {0x0057, PST, "CHARB"}, {0x0058, PST, "DMIDB clown=4"}, {0x0059, PST, "DAAFB clown=4"},
    {0x005A, PST, "CGABB"}, {0x005B, PST, "CRABB"}, {0x005C, PST, "DTWZB clown=4"},
    {0x005D, PST, "DNOMB"}, {0x005E, PST, "CUHDB"}, {0x005F, PST, "DQUIB clown=4"},
    {0x0060, PST, "CTRDB"}, {0x0061, PST, "DNOFB"}, {0x0062, PST, "DVHSTDB clown=1"},
    {0x0063, PST, "DCTMB clown=4"}, {0x0064, PST, "DAAFB clown=4"}, {0x0066, PST, "DCTFB clown=4"},
    {0x022E, PST, "CARMB"}, {0x080E, PST, "CDEIB"},
    {0x2000, PST, "GEARS1 overlay=GEARS2"}, {0x3000, PST, "IGHEAD overlay=IGARM"},
    {0xF000, PST, "POSMAIN shadow=POSSHAD"},
};
/* clang-format on */

const size_t classic_slot_count = COUNT_OF(classic_slots);

static const struct {
    const char *short_key, *key;
} keys[] = {
    {"class", "resref_armor_specific"}, {"clown", "clown"},         {"height", "height_code"},
    {"overlay", "glow_layer"},          {"palette", "new_palette"}, {"shadow", "shadow"},
    {"shields", "height_code_shield"},
};

static const Scheme *scheme_in(ClassicGame game, unsigned number, const char *prefix)
{
    if (game == GAME_PST)
        return &schemes[strlen(prefix) == PLANESCAPE_PREFIX_LENGTH ? SCHEME_PLANESCAPE
                                                                   : SCHEME_PLANESCAPE_PIECE];
    const Scheme *scheme = scheme_of_slot(number);
    bool is_early = game == GAME_BG1 || game == GAME_IWD;
    return is_early && scheme == &schemes[SCHEME_CHARACTER] ? &schemes[SCHEME_CHARACTER_OLD]
                                                            : scheme;
}

IeSlot *classic_slot(const ClassicSlot *row, ClassicGame game)
{
    SCOPED char *text = text_copy(bytes_of_text(row->text));
    char *rest = text;
    Name prefix = name_of(text_split(&rest, ' '));
    IeSlot *slot = slot_new(scheme_in(game, row->number, prefix), row->number);
    slot->prefix = prefix;
    slot->has_flag_digit =
        slot->scheme == &schemes[SCHEME_ICEWIND] && game != GAME_BG2 && !(row->number & 15);
    for (char *value; (value = text_split(&rest, ' '));) {
        const char *short_key = text_split(&value, '=');
        Error impossible;
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (strcmp(keys[i].short_key, short_key) == 0)
                slot_set(slot, keys[i].key, value, &impossible);
    }
    return slot;
}
