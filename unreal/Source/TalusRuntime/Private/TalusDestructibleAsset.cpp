#include "TalusDestructibleAsset.h"

#include "Engine/StaticMesh.h"
#include "Materials/MaterialInterface.h"
#include "Misc/Paths.h"
#include "StaticMeshResources.h"
#include "TalusChunkMesh.h"

namespace
{
talus::AssetFileDef LeftHandedFile()
{
	talus::AssetFileDef Def;
	Def.handedness = TALUS_HANDEDNESS_LEFT;
	return Def;
}

talus::Result<talus::Shared<talus::Solid>> SolidOf(
	const UStaticMesh& Mesh, const FVector& Scale, const TArray<uint32>& Surfaces, float Thickness)
{
	const FStaticMeshLODResources& Lod = Mesh.GetRenderData()->LODResources[0];
	const FPositionVertexBuffer& Positions = Lod.VertexBuffers.PositionVertexBuffer;
	const FStaticMeshVertexBuffer& Attributes = Lod.VertexBuffers.StaticMeshVertexBuffer;
	TArray<talus::MeshVertex> Vertices;
	for (uint32 Index = 0; Index < Positions.GetNumVertices(); ++Index)
	{
		const FVector2f Uv = Attributes.GetVertexUV(Index, 0);
		talus::MeshVertex& Vertex = Vertices.AddDefaulted_GetRef();
		const auto Normal = Attributes.VertexTangentZ(Index);
		Vertex.position = Talus::to_vector(FVector(Positions.VertexPosition(Index)) * Scale);
		Vertex.normal = Talus::to_direction((FVector(Normal.X, Normal.Y, Normal.Z) / Scale).GetSafeNormal());
		Vertex.u = Uv.X;
		Vertex.v = Uv.Y;
	}
	TArray<uint32> Indices;
	Lod.IndexBuffer.GetCopy(Indices);
	TArray<talus::MeshTriangle> Triangles;
	for (const FStaticMeshSection& Section : Lod.Sections)
	{
		for (uint32 Count = 0; Count < Section.NumTriangles; ++Count)
		{
			// Unreal winds its front faces the other way.
			const int32 First = static_cast<int32>(Section.FirstIndex + 3 * Count);
			talus::MeshTriangle& Triangle = Triangles.AddDefaulted_GetRef();
			Triangle.a = Indices[First];
			Triangle.b = Indices[First + 2];
			Triangle.c = Indices[First + 1];
			Triangle.surface = Surfaces.IsValidIndex(Section.MaterialIndex) ? Surfaces[Section.MaterialIndex] : 0;
		}
	}
	talus::SolidDef Def;
	Def.thickness = Talus::to_length(Thickness);
	return talus::Solid::create(Def, Vertices, Triangles);
}

bool CanRead(const UStaticMesh* Mesh)
{
	const FStaticMeshRenderData* Data = Mesh ? Mesh->GetRenderData() : nullptr;
	return Data && Data->LODResources.Num() > 0 &&
		(!FPlatformProperties::RequiresCookedData() || Mesh->bAllowCPUAccess);
}

/** Numbers a module's materials among the building's. A lone mesh keeps its slots, even two with one material. */
TArray<uint32> SurfacesOf(const FTalusModule& Module, bool bShared, TArray<TObjectPtr<UMaterialInterface>>& Materials)
{
	TArray<uint32> Surfaces;
	for (const FStaticMaterial& Slot : Module.Mesh->GetStaticMaterials())
	{
		const int32 Index = Surfaces.Num();
		const bool bOverridden = Module.OverrideMaterials.IsValidIndex(Index) && Module.OverrideMaterials[Index];
		const TObjectPtr<UMaterialInterface> Material =
			bOverridden ? Module.OverrideMaterials[Index] : Slot.MaterialInterface;
		if (!bShared || !Materials.Contains(Material))
		{
			Materials.Add(Material);
		}
		Surfaces.Add(static_cast<uint32>(bShared ? Materials.IndexOfByKey(Material) : Index));
	}
	return Surfaces;
}
}

talus::FractureDef UTalusDestructibleAsset::MakeFractureDef() const
{
	talus::FractureDef Def;
	Def.pattern = static_cast<TalusPattern>(Pattern);
	Def.cells = static_cast<uint32>(Cells);
	Def.levels = static_cast<uint32>(Levels);
	Def.subcells = static_cast<uint32>(Subcells);
	Def.noise = Talus::to_length(Noise);
	Def.seed = static_cast<uint32>(Seed);
	Def.foci = static_cast<uint32>(Foci);
	Def.radius = Talus::to_length(FocusRadius);
	Def.has_point = bUsePoint;
	Def.point = Talus::to_vector(Point * SourceScale.GetAbs());
	Def.axis = Talus::to_direction(Axis.GetSafeNormal());
	Def.stretch = Stretch;
	Def.cell_size = Talus::to_vector(CellSize);
	Def.jitter = Jitter;
	Def.support_level = static_cast<uint32>(SupportLevel);
	Def.clusters = static_cast<uint32>(Clusters);
	Def.noise_spacing = Talus::to_length(NoiseSpacing);
	Def.sliver = Sliver;
	Def.concavity = Concavity;
	Def.max_hulls = static_cast<uint32>(MaxHulls);
	Def.bond_gap = BondGap;
	Def.interior_uv_scale = InteriorUvScale;
	return Def;
}

TArray<talus::AnchorDef> UTalusDestructibleAsset::MakeAnchorDefs() const
{
	TArray<talus::AnchorDef> Defs;
	for (const ETalusAxis Side : AnchoredSides)
	{
		talus::AnchorDef& Def = Defs.AddDefaulted_GetRef();
		Def.direction = Talus::to_direction(Talus::DirectionOf(Side));
		Def.unbreakable = bUnbreakableAnchors;
	}
	for (const FBox& Box : AnchoredBoxes)
	{
		talus::AnchorDef& Def = Defs.AddDefaulted_GetRef();
		Def.kind = TALUS_ANCHOR_BOX;
		Def.box_min = Talus::to_vector(Box.Min * SourceScale.GetAbs());
		Def.box_max = Talus::to_vector(Box.Max * SourceScale.GetAbs());
		Def.unbreakable = bUnbreakableAnchors;
	}
	return Defs;
}

talus::Result<talus::Shared<talus::Asset>> UTalusDestructibleAsset::Cut(
	TArray<TObjectPtr<UMaterialInterface>>& OutMaterials) const
{
	const FVector Scale = SourceScale.GetAbs();
	TArray<talus::ModuleDef> Defs;
	talus::Shared<talus::Asset> Lone;
	if (Modules.IsEmpty())
	{
		FTalusModule Whole;
		Whole.Mesh = SourceMesh;
		const auto Solid = SolidOf(*SourceMesh, Scale, SurfacesOf(Whole, false, OutMaterials), SheetThickness);
		Talus::Succeeded(Solid, this);
		auto Made = Solid->fracture(MakeFractureDef(), {});
		if (!Made || MaterialSubstances.IsEmpty())
		{
			return Made;
		}
		Lone = MoveTemp(*Made);
		Defs.AddDefaulted_GetRef().asset = Lone;
	}
	TArray<talus::Shared<talus::Solid>> Solids;
	for (int32 Index = 0; Index < Modules.Num(); ++Index)
	{
		const FTalusModule& Module = Modules[Index];
		int32 Twin = 0;
		while (Modules[Twin].Mesh != Module.Mesh || !(Modules[Twin].OverrideMaterials == Module.OverrideMaterials))
		{
			++Twin;
		}
		if (Twin == Index)
		{
			auto Solid =
				SolidOf(*Module.Mesh, FVector::OneVector, SurfacesOf(Module, true, OutMaterials), SheetThickness);
			Talus::Succeeded(Solid, Module.Mesh);
			Solids.Add(MoveTemp(*Solid));
		}
		else
		{
			Solids.Add(talus::Shared<talus::Solid>(Solids[Twin]));
		}
		talus::ModuleDef& Def = Defs.AddDefaulted_GetRef();
		Def.solid = Solids.Last();
		Def.cells = bModulesAreFragments ? 1 : 0;
		Def.offset = Talus::to_vector(Module.Transform.GetLocation() * Scale);
		Def.rotation = Talus::ToPose(Module.Transform).rotation;
		// As in Unreal, a parent's scale acts along the child's own axes.
		Def.scale = Talus::to_direction(Module.Transform.GetScale3D() * Scale);
	}
	TArray<uint32> Slots;
	for (const TObjectPtr<UMaterialInterface>& Material : OutMaterials)
	{
		const ETalusSubstanceType* Kind = MaterialSubstances.Find(Material);
		Slots.Add(Kind && *Kind != ETalusSubstanceType::Custom ? FirstStandardSlot + static_cast<uint32>(*Kind) : 0);
	}
	talus::BuildingDef Def;
	Def.cell_size = Talus::to_length(ModuleCellSize);
	Def.gap = Talus::to_length(ModuleGap);
	Def.seed = static_cast<uint32>(Seed);
	return talus::Asset::create_from_modules(Def, Defs, Slots);
}

void UTalusDestructibleAsset::Fracture()
{
	if (!Talus::HasLibrary())
	{
		return;
	}
	const auto IsUnreadable = [](const FTalusModule& Module) { return !CanRead(Module.Mesh); };
	if (Modules.IsEmpty() ? !CanRead(SourceMesh) : Modules.FindByPredicate(IsUnreadable) != nullptr)
	{
		UE_LOG(LogTalus, Error, TEXT("%s: it needs a source mesh, which in a packaged game must allow CPU access."),
			*GetPathName());
		return;
	}
	if (SourceScale.GetAbsMin() < UE_KINDA_SMALL_NUMBER)
	{
		UE_LOG(LogTalus, Error, TEXT("%s: its source scale must not be zero along any axis."), *GetPathName());
		return;
	}
	TArray<TObjectPtr<UMaterialInterface>> Used;
	auto Made = Cut(Used);
	const TArray<talus::AnchorDef> Anchors = MakeAnchorDefs();
	for (int32 Index = 0; Made && Index < Anchors.Num(); ++Index)
	{
		Made = Made->create_anchored(Anchors[Index]);
	}
	if (Talus::Succeeded(Made, this) && Store(*Made, SourceScale.GetAbs()))
	{
		Materials = MoveTemp(Used);
		Bake();
	}
}

void UTalusDestructibleAsset::Import()
{
	if (!Talus::HasLibrary())
	{
		return;
	}
	const FString Path =
		FPaths::ConvertRelativePathToFull(FPaths::ConvertRelativePathToFull(FPaths::ProjectDir()), SourceFile.FilePath);
	if (const auto Made = talus::Asset::load(TCHAR_TO_UTF8(*Path), LeftHandedFile());
		Talus::Succeeded(Made, this) && Store(*Made, FVector::OneVector))
	{
		Bake();
	}
}

void UTalusDestructibleAsset::Bake()
{
	BakedChunks.Reset();
	const uint32 Count = bBakeMeshes ? GetNativeAsset().get_info()->chunks : 0;
	for (uint32 Chunk = 0; Chunk < Count; ++Chunk)
	{
		BakedChunks.Add(Talus::BakeChunk(*this, Chunk));
	}
}

bool UTalusDestructibleAsset::Store(const talus::Asset& Asset, const FVector& Scale)
{
	const auto Bytes = Asset.save_bytes(LeftHandedFile());
	Talus::ForwardLog();
	if (!Talus::Succeeded(Bytes, this))
	{
		return false;
	}
	if (Bytes->size() > static_cast<SIZE_T>(MAX_int32))
	{
		UE_LOG(LogTalus, Error, TEXT("%s: it is too large to store."), *GetPathName());
		return false;
	}
	Modify();
	FileData = TArray<uint8>(Bytes->data(), static_cast<int32>(Bytes->size()));
	NumChunks = static_cast<int32>(Asset.get_info()->leaf_chunks);
	CutScale = Scale;
	// The editor plays what a packaged game would load.
	Loaded = {};
	return true;
}

talus::Asset UTalusDestructibleAsset::GetNativeAsset()
{
	if (!Loaded && !FileData.IsEmpty())
	{
		auto Made = talus::Asset::load_bytes(FileData, LeftHandedFile());
		Talus::Succeeded(Made, this);
		Loaded = MoveTemp(*Made);
		IsInterior.Reset();
		for (const talus::SurfaceInfo& Surface : *Loaded.get_surfaces())
		{
			IsInterior.Add(Surface.interior != 0);
		}
	}
	return Loaded;
}

UMaterialInterface* UTalusDestructibleAsset::MaterialOf(
	int32 Surface, const TArray<TObjectPtr<UMaterialInterface>>& Overrides) const
{
	const bool bInterior = !IsInterior.IsValidIndex(Surface) || IsInterior[Surface];
	if (bInterior && InteriorMaterial)
	{
		return InteriorMaterial;
	}
	const int32 Slot = bInterior ? 0 : Surface;
	if (Overrides.IsValidIndex(Slot) && Overrides[Slot])
	{
		return Overrides[Slot];
	}
	return Materials.IsValidIndex(Slot) ? Materials[Slot].Get() : nullptr;
}

#if WITH_EDITOR
void UTalusDestructibleAsset::PostEditUndo()
{
	Super::PostEditUndo();
	Loaded = {};
}
#endif
