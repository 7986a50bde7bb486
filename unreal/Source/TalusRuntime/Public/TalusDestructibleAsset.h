#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "TalusNative.h"
#include "TalusTypes.h"
#include "UObject/SoftObjectPath.h"

#include "TalusDestructibleAsset.generated.h"

class UMaterialInterface;
class UStaticMesh;

UENUM(BlueprintType)
enum class ETalusFracturePattern : uint8
{
	/** Cells of even size, for stone and concrete. */
	Uniform = 0,
	/** Cells that are small round a few places. */
	Clustered = 1,
	/** Rings and spokes, for glass. */
	Radial = 2,
	/** Splinters along the longest side, for wood. */
	Stretched = 3,
	/** Planes that run through the whole mesh. */
	Slices = 5,
	/** Level courses, each set half a brick along. */
	Bricks = 6,
};

/** One placed mesh of a building. */
USTRUCT(BlueprintType)
struct TALUSRUNTIME_API FTalusModule
{
	GENERATED_BODY()

	/** One that is used many times is cut once. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Module")
	TObjectPtr<UStaticMesh> Mesh = nullptr;

	/** In the building. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Module")
	FTransform Transform;

	/** By slot, in place of the mesh's own. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Module")
	TArray<TObjectPtr<UMaterialInterface>> OverrideMaterials;
};

/** One chunk as a static mesh, in its asset's frame. */
USTRUCT(BlueprintType)
struct TALUSRUNTIME_API FTalusBakedChunk
{
	GENERATED_BODY()

	/** It has no collision. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Chunk")
	TObjectPtr<UStaticMesh> Mesh = nullptr;

	/** The asset's surface for each of the mesh's material slots. */
	UPROPERTY()
	TArray<int32> Surfaces;
};

/** The chunks and bonds of something that breaks. Fill it with Fracture or with Import. */
UCLASS(BlueprintType)
class TALUSRUNTIME_API UTalusDestructibleAsset : public UDataAsset
{
	GENERATED_BODY()

public:
	/** The mesh to cut. It need not be closed. A Nanite mesh gives its fallback. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	TObjectPtr<UStaticMesh> SourceMesh;

	/** The wall's scale in the level. The mesh or building is cut at that size, so that no chunk is stretched. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	FVector SourceScale = FVector::OneVector;

	/** How the mesh is divided. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	ETalusFracturePattern Pattern = ETalusFracturePattern::Uniform;

	/** Round how many places the cells are small. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta = (EditCondition = "Pattern == ETalusFracturePattern::Clustered", EditConditionHides, ClampMin = 1))
	int32 Foci = 3;

	/** How far from each place the small cells reach. With 0, a tenth of the longest side. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta = (EditCondition = "Pattern == ETalusFracturePattern::Clustered", EditConditionHides, ClampMin = 0))
	float FocusRadius = 0.0f;

	/** If not, the rings are round the middle, and the places are random. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta =
			(EditCondition = "Pattern == ETalusFracturePattern::Clustered || Pattern == ETalusFracturePattern::Radial",
				EditConditionHides))
	bool bUsePoint = false;

	/** The hub of the rings, or the first place, in the mesh's frame. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta = (EditCondition = "bUsePoint", EditConditionHides))
	FVector Point = FVector::ZeroVector;

	/** A pane's normal, or the grain. With zero, the shortest side or the longest. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta =
			(EditCondition = "Pattern == ETalusFracturePattern::Radial || Pattern == ETalusFracturePattern::Stretched",
				EditConditionHides))
	FVector Axis = FVector::ZeroVector;

	/** How many times longer the cells are along the grain. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta = (EditCondition = "Pattern == ETalusFracturePattern::Stretched", EditConditionHides, ClampMin = 1))
	float Stretch = 5.0f;

	/** In cm, where 0 leaves an axis uncut. With all three 0, Cells decides. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta = (EditCondition = "Pattern == ETalusFracturePattern::Slices || Pattern == ETalusFracturePattern::Bricks",
			EditConditionHides))
	FVector CellSize = FVector::ZeroVector;

	/** How irregular the cells are. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture",
		meta = (EditCondition = "Pattern == ETalusFracturePattern::Slices || Pattern == ETalusFracturePattern::Radial",
			EditConditionHides, ClampMin = 0, ClampMax = 1))
	float Jitter = 0.3f;

	/** How many cells the first level has. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture", meta = (ClampMin = 1))
	int32 Cells = 20;

	/** How many times the mesh is cut. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture", meta = (ClampMin = 1, ClampMax = 8))
	int32 Levels = 1;

	/** How many cells each chunk is cut into, at each level after the first. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture", meta = (ClampMin = 2))
	int32 Subcells = 4;

	/** About how far cuts stray from flat, in cm. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture", meta = (ClampMin = 0))
	float Noise = 0.0f;

	/** The same mesh, settings and seed give the same chunks. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	int32 Seed = 0;

	/** The sides that are bonded to the world. With none it is a loose prop. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	TArray<ETalusAxis> AnchoredSides = {ETalusAxis::NegativeZ};

	/** Chunks that reach into one of these, in the mesh's frame, are bonded to the world too. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	TArray<FBox> AnchoredBoxes;

	/** No damage or stress breaks the bonds to the world. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Fracture")
	bool bUnbreakableAnchors = false;

	/** What a sheet, such as a pane of one face, is thickened to. With 0, 1% of its longest side. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0))
	float SheetThickness = 0.0f;

	/** The level whose chunks are bonded. With 0, the deepest. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0))
	int32 SupportLevel = 0;

	/** How many parents the first level's chunks are grouped under. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0))
	int32 Clusters = 0;

	/** The distance between the creases of rough cuts. With 0, four times the noise or half a cell. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0))
	float NoiseSpacing = 0.0f;

	/** A part under this share of a cell's volume joins a neighbour. */
	UPROPERTY(
		EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0, ClampMax = 1))
	float Sliver = 0.1f;

	/** A chunk gets more hulls while they exceed it by more than this share of its volume. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0))
	float Concavity = 0.05f;

	/** The most hulls for one part of a cell. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 1))
	int32 MaxHulls = 12;

	/** Parts that do not touch are bonded across gaps up to this share of the mesh's longest side. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0))
	float BondGap = 0.05f;

	/** How many times a texture repeats in a metre of a cut. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Fracture", meta = (ClampMin = 0.001))
	float InteriorUvScale = 1.0f;

	/** With any, it is a building of these, and not of the source mesh. Fracture Children fills this in. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Building")
	TArray<FTalusModule> Modules;

	/** Each module is one chunk, as an artist cut it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Building")
	bool bModulesAreFragments = false;

	/** About how wide the cells of modules are. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Building", meta = (ClampMin = 1))
	float ModuleCellSize = 60.0f;

	/** Modules that are this far apart still count as touching. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Building", meta = (ClampMin = 0))
	float ModuleGap = 2.0f;

	/** What the parts with each material are made of. The rest are of the component's substance. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Building")
	TMap<TObjectPtr<UMaterialInterface>, ETalusSubstanceType> MaterialSubstances;

	/** A .glb from the talus command, or a glTF of meshes that are already cut. It brings its own anchors. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Import", meta = (RelativeToGameDir))
	FFilePath SourceFile;

	/** For the outside, by the slots of the mesh or the materials of the file. Fracture fills them in. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Materials")
	TArray<TObjectPtr<UMaterialInterface>> Materials;

	/** For the cuts. With none they take the first material. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Materials")
	TObjectPtr<UMaterialInterface> InteriorMaterial;

	/** Fracture and Import also make a static mesh of each chunk. Unreal instances those among copies of the asset. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Drawing")
	bool bBakeMeshes = false;

	/** For those of the meshes that have no translucent material. Only the editor can build it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Drawing", meta = (EditCondition = "bBakeMeshes"))
	bool bUseNanite = true;

	/** How many of the smallest chunks it has. 0 until it is fractured or imported. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Result")
	int32 NumChunks = 0;

	/** The scale that its chunks already have in them. A component scales them by the rest of its own. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Result")
	FVector CutScale = FVector::OneVector;

	/** By chunk. It is empty unless Bake Meshes was on. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, AdvancedDisplay, Category = "Result")
	TArray<FTalusBakedChunk> BakedChunks;

	/** Cuts the source mesh. On failure the log says why, and the asset is as it was. */
	UFUNCTION(BlueprintCallable, CallInEditor, Category = "Fracture")
	void Fracture();

	/** Reads the source file. On failure the log says why, and the asset is as it was. */
	UFUNCTION(BlueprintCallable, CallInEditor, Category = "Import")
	void Import();

	/** For the rest of the library. It is null while the asset is empty. */
	talus::Asset GetNativeAsset();

	/** What draws a surface of the native asset. The overrides are by slot, as on a mesh component. */
	UMaterialInterface* MaterialOf(int32 Surface, const TArray<TObjectPtr<UMaterialInterface>>& Overrides = {}) const;

	/** The slots of substances from this one on hold the standard ones. */
	static constexpr uint32 FirstStandardSlot = 100;

#if WITH_EDITOR
	virtual void PostEditUndo() override;
#endif

private:
	talus::FractureDef MakeFractureDef() const;
	TArray<talus::AnchorDef> MakeAnchorDefs() const;
	talus::Result<talus::Shared<talus::Asset>> Cut(TArray<TObjectPtr<UMaterialInterface>>& OutMaterials) const;
	bool Store(const talus::Asset& Asset, const FVector& Scale);
	void Bake();

	/** A destructible file, as the talus command writes it. */
	UPROPERTY()
	TArray<uint8> FileData;

	talus::Shared<talus::Asset> Loaded;

	/** By surface of what is loaded. */
	TArray<bool> IsInterior;
};
